#include "viewer/mailbox.h"

bool field_picture_set_grid(FieldPicture *picture, const Grid *grid) {
    pool_free(&picture->lines);
    picture->grid = grid_copy(grid, &picture->lines);
    return !picture->lines.failed;
}

void field_picture_free(FieldPicture *picture) {
    LIST_FREE(&picture->values);
    pool_free(&picture->lines);
}

static void swap_picture(Mailbox *mailbox, FieldPicture **picture) {
    FieldPicture *other = mailbox->picture;
    mailbox->picture = *picture;
    *picture = other;
}

static void swap_results(Mailbox *mailbox, LiveResults *live) {
    const LiveResults other = mailbox->live;
    mailbox->live = *live;
    *live = other;
}

void mailbox_post_controls(Mailbox *mailbox, const Controls *controls) {
    pthread_mutex_lock(&mailbox->lock);
    mailbox->controls = *controls;
    pthread_mutex_unlock(&mailbox->lock);
}

void mailbox_propose(Mailbox *mailbox, Scene *scene) {
    pthread_mutex_lock(&mailbox->lock);
    scene_assign(&mailbox->proposed, scene);
    pthread_mutex_unlock(&mailbox->lock);
}

void mailbox_collect(Mailbox *mailbox, Updates *updates) {
    pthread_mutex_lock(&mailbox->lock);
    updates->progress = mailbox->progress;
    updates->settled = !mailbox->proposed && !mailbox->building;
    scene_assign(&updates->running, mailbox->running);
    updates->fresh_picture = mailbox->fresh_picture;
    updates->fresh_results = mailbox->fresh_results;
    updates->fresh_notice = mailbox->fresh_notice;
    if (updates->fresh_picture) {
        swap_picture(mailbox, &updates->picture);
    }
    if (updates->fresh_results) {
        swap_results(mailbox, &updates->live);
    }
    if (updates->fresh_notice) {
        updates->notice = mailbox->notice;
    }
    mailbox->fresh_picture = mailbox->fresh_results = mailbox->fresh_notice = false;
    pthread_mutex_unlock(&mailbox->lock);
}

Controls mailbox_controls(Mailbox *mailbox) {
    pthread_mutex_lock(&mailbox->lock);
    const Controls controls = mailbox->controls;
    pthread_mutex_unlock(&mailbox->lock);
    return controls;
}

Scene *mailbox_take_proposal(Mailbox *mailbox) {
    pthread_mutex_lock(&mailbox->lock);
    Scene *scene = mailbox->proposed;
    mailbox->proposed = NULL;
    mailbox->building = scene != NULL;
    pthread_mutex_unlock(&mailbox->lock);
    return scene;
}

void mailbox_answer(Mailbox *mailbox, Scene *running) {
    pthread_mutex_lock(&mailbox->lock);
    scene_assign(&mailbox->running, running ? running : mailbox->running);
    mailbox->building = false;
    pthread_mutex_unlock(&mailbox->lock);
}

void mailbox_post_progress(Mailbox *mailbox, const LiveStatus *progress) {
    pthread_mutex_lock(&mailbox->lock);
    mailbox->progress = *progress;
    pthread_mutex_unlock(&mailbox->lock);
}

void mailbox_post_notice(Mailbox *mailbox, const Notice *notice) {
    pthread_mutex_lock(&mailbox->lock);
    mailbox->notice = *notice;
    mailbox->fresh_notice = true;
    pthread_mutex_unlock(&mailbox->lock);
}

bool mailbox_wants_picture(Mailbox *mailbox) {
    pthread_mutex_lock(&mailbox->lock);
    const bool wanted = !mailbox->fresh_picture;
    pthread_mutex_unlock(&mailbox->lock);
    return wanted;
}

void mailbox_post_picture(Mailbox *mailbox, FieldPicture **picture) {
    pthread_mutex_lock(&mailbox->lock);
    swap_picture(mailbox, picture);
    mailbox->fresh_picture = true;
    pthread_mutex_unlock(&mailbox->lock);
}

void mailbox_post_results(Mailbox *mailbox, LiveResults *live) {
    pthread_mutex_lock(&mailbox->lock);
    swap_results(mailbox, live);
    mailbox->fresh_results = true;
    pthread_mutex_unlock(&mailbox->lock);
}
