#include "viewer/exchange.h"

void readings_free(Readings *readings) {
    results_free(&readings->results);
    scene_assign(&readings->scene, NULL);
    *readings = (Readings){0};
}

static void swap_shot(Exchange *exchange, Shot **shot) {
    Shot *other = exchange->shot;
    exchange->shot = *shot;
    *shot = other;
}

static void swap_readings(Exchange *exchange, Readings *readings) {
    const Readings other = exchange->readings;
    exchange->readings = *readings;
    *readings = other;
}

void exchange_wish(Exchange *exchange, const Wishes *wishes) {
    pthread_mutex_lock(&exchange->lock);
    exchange->wishes = *wishes;
    pthread_mutex_unlock(&exchange->lock);
}

void exchange_propose(Exchange *exchange, Scene *scene) {
    pthread_mutex_lock(&exchange->lock);
    scene_assign(&exchange->proposed, scene);
    pthread_mutex_unlock(&exchange->lock);
}

void exchange_collect(Exchange *exchange, News *news) {
    pthread_mutex_lock(&exchange->lock);
    news->progress = exchange->progress;
    news->settled = !exchange->proposed && !exchange->building;
    scene_assign(&news->running, exchange->running);
    news->fresh_shot = exchange->fresh_shot;
    news->fresh_readings = exchange->fresh_readings;
    news->fresh_notice = exchange->fresh_notice;
    if (news->fresh_shot) {
        swap_shot(exchange, &news->shot);
    }
    if (news->fresh_readings) {
        swap_readings(exchange, &news->readings);
    }
    if (news->fresh_notice) {
        news->notice = exchange->notice;
    }
    exchange->fresh_shot = exchange->fresh_readings = exchange->fresh_notice = false;
    pthread_mutex_unlock(&exchange->lock);
}

Wishes exchange_wishes(Exchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    const Wishes wishes = exchange->wishes;
    pthread_mutex_unlock(&exchange->lock);
    return wishes;
}

Scene *exchange_take_proposal(Exchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    Scene *scene = exchange->proposed;
    exchange->proposed = NULL;
    exchange->building = scene != NULL;
    pthread_mutex_unlock(&exchange->lock);
    return scene;
}

void exchange_settle(Exchange *exchange, Scene *running) {
    pthread_mutex_lock(&exchange->lock);
    scene_assign(&exchange->running, running ? running : exchange->running);
    exchange->building = false;
    pthread_mutex_unlock(&exchange->lock);
}

void exchange_post_progress(Exchange *exchange, const Progress *progress) {
    pthread_mutex_lock(&exchange->lock);
    exchange->progress = *progress;
    pthread_mutex_unlock(&exchange->lock);
}

void exchange_post_notice(Exchange *exchange, const Notice *notice) {
    pthread_mutex_lock(&exchange->lock);
    exchange->notice = *notice;
    exchange->fresh_notice = true;
    pthread_mutex_unlock(&exchange->lock);
}

bool exchange_wants_shot(Exchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    const bool wanted = !exchange->fresh_shot;
    pthread_mutex_unlock(&exchange->lock);
    return wanted;
}

void exchange_post_shot(Exchange *exchange, Shot **shot) {
    pthread_mutex_lock(&exchange->lock);
    swap_shot(exchange, shot);
    exchange->fresh_shot = true;
    pthread_mutex_unlock(&exchange->lock);
}

void exchange_post_readings(Exchange *exchange, Readings *readings) {
    pthread_mutex_lock(&exchange->lock);
    swap_readings(exchange, readings);
    exchange->fresh_readings = true;
    pthread_mutex_unlock(&exchange->lock);
}
