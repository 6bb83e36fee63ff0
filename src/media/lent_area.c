#include "media/lent_area.h"

#include <float.h>
#include <math.h>

// Rounds of each. More sharing would move area so far that coarse grids lose accuracy.
enum { SHARINGS = 6, SHORTENINGS = 3 };

// Of areas that are rounded to 1e-6, as lengths are.
static const double ROUNDING = 4e-6;

typedef struct Account {
    Real *edges[FACE_EDGES];                  // their pec_fraction, or NULL past the arrays
    const struct Account *across[FACE_EDGES]; // NULL where no area can pass
    double weights[FACE_EDGES];               // of the edges in the need; their sum is 1
    bool is_cut;
    double area;
    double mass;    // μ times the whole face's area
    double room;    // mass times what it can take before it is whole
    double spare;   // mass times the area beyond the need; negative for a lack
    double asked;   // the share of each neighbour's spare that it asks for
    double demand;  // the sum of those shares that are asked of it
    double longest; // the length to which its edges are to be cut
} Account;

// The open part is a rectangle, or all but a rectangle in one corner. The side edges of a very
// narrow strip have been rounded to 0.
static bool is_cut_along_axes(double area, const double l[FACE_EDGES]) {
    const double a = fmax(l[0], l[1]), b = fmax(l[2], l[3]);
    const double corner = (1 - fmin(l[0], l[1])) * (1 - fmin(l[2], l[3]));
    return fabs(area - a * b) < ROUNDING || (a * b == 1 && fabs(1 - area - corner) < ROUNDING) ||
           (a * b == 0 && a + b == 1);
}

static void add_site(const CutCells *cuts, BitSet *set, Site site) {
    size_t number;
    if (cut_site_number(cuts, site, &number)) {
        bit_set_add(set, number);
    }
}

static void mark_if_slanted(CutCells *cuts, Site face) {
    double lengths[FACE_EDGES];
    for (int n = 0; n < FACE_EDGES; n++) {
        lengths[n] = open_fraction(cuts, face_edge(cuts->grid, face, n));
    }
    if (!is_cut_along_axes(open_fraction(cuts, face), lengths)) {
        add_site(cuts, &cuts->slanted, face);
    }
}

bool lent_area_find_slanted(CutCells *cuts, Pool *pool) {
    cuts->slanted = cut_site_set(cuts, pool);
    if (pool->failed) {
        return false;
    }
    visit_cut_faces(cuts, mark_if_slanted);
    return true;
}

static double open_length(const Account *account, int n) {
    return account->edges[n] ? 1.0 - *account->edges[n] : 0;
}

static double need_of(const Account *account) {
    double need = 0;
    for (int n = 0; n < FACE_EDGES; n++) {
        need += account->weights[n] * open_length(account, n);
    }
    return need;
}

static Site face_across(const Grid *grid, Site face, int n) {
    return site_moved(face, face_edge_offset(grid, slot_axis(face.slot), n),
                      n % SIDE_COUNT ? 1 : -1);
}

// Without its neighbours.
static Account account_of(const CutCells *cuts, Site face) {
    const Axis b = next_axis(slot_axis(face.slot)), c = next_axis(b);
    const double widths[] = {grid_relative_width(cuts->grid, face, b),
                             grid_relative_width(cuts->grid, face, c)};
    Account account = {.is_cut = open_fraction(cuts, face) < 1,
                       .area = open_fraction(cuts, face),
                       .mass = widths[0] * widths[1] / *inverse_material_at(cuts, face)};
    for (int n = 0; n < FACE_EDGES; n++) {
        const double ratio = widths[n / SIDE_COUNT] / widths[1 - n / SIDE_COUNT];
        account.edges[n] = pec_fraction_at(cuts, face_edge(cuts->grid, face, n));
        account.weights[n] = 0.5 / (1 + ratio * ratio);
    }
    return account;
}

// Adds a slanted face, and the whole ones that may lend to it.
static void add_with_neighbours(const CutCells *cuts, Site face, BitSet *faces) {
    add_site(cuts, faces, face);
    for (int n = 0; n < FACE_EDGES; n++) {
        const Site other = face_across(cuts->grid, face, n);
        if (open_fraction(cuts, other) == 1) {
            add_site(cuts, faces, other);
        }
    }
}

static void open_accounts(const CutCells *cuts, const BitSet *faces, Account *accounts) {
#pragma omp parallel for
    for (size_t k = 0; k < faces->count; k++) {
        const Site face = cut_site_of(cuts, faces->members[k]);
        accounts[k] = account_of(cuts, face);
        for (int n = 0; n < FACE_EDGES; n++) {
            size_t other;
            if (open_length(&accounts[k], n) > 0 &&
                cut_site_number(cuts, face_across(cuts->grid, face, n), &other) &&
                bit_set_has(faces, other)) {
                accounts[k].across[n] = &accounts[bit_set_rank(faces, other)];
            }
        }
    }
}

static void find_spare(Account *account) {
    account->spare = account->mass * (account->area - need_of(account));
    account->room = account->mass * (1 - account->area);
}

static void ask(Account *account) {
    double offered = 0;
    for (int n = 0; n < FACE_EDGES; n++) {
        offered += account->across[n] ? fmax(account->across[n]->spare, 0) : 0;
    }
    account->asked = account->spare < 0 ? -account->spare / fmax(offered, -account->spare) : 0;
}

static void add_up_demand(Account *account) {
    account->demand = 0;
    for (int n = 0; n < FACE_EDGES; n++) {
        account->demand += account->across[n] ? account->across[n]->asked : 0;
    }
}

// A face that is asked for more than it can spare scales all its loans down.
static void transfer(Account *account) {
    double gain = -fmax(account->spare, 0) * fmin(account->demand, 1);
    for (int n = 0; n < FACE_EDGES; n++) {
        const Account *lender = account->across[n];
        gain += lender ? account->asked * fmax(lender->spare, 0) / fmax(lender->demand, 1) : 0;
    }
    account->area += gain / account->mass;
}

// Spare area diffuses along the conductor's surface, and so reaches lacks that are further away.
// In 3-D that does harm, as each move of area also disturbs the divergence of B.
static void share_spare(Account *account) {
    double gain = 0;
    for (int n = 0; n < FACE_EDGES && account->is_cut; n++) {
        const Account *other = account->across[n];
        if (other && other->is_cut) {
            const double excess = fmax(other->spare, 0) - fmax(account->spare, 0);
            gain += fmax(fmin(excess, account->room), -other->room) / FACE_EDGES;
        }
    }
    account->area += gain / account->mass;
}

// Cutting the edges to this length removes half of the lack, and frees the other half across them.
// Each of Newton's steps is exact, or leaves out one more edge.
static void find_longest(Account *account) {
    const double lack = need_of(account) - account->area;
    account->longest = lack > 0 ? 0 : 1;
    for (int step = 0; step < FACE_EDGES && lack > 0; step++) {
        double need = 0, weight = 0;
        for (int n = 0; n < FACE_EDGES; n++) {
            const bool is_long = open_length(account, n) >= account->longest;
            need += is_long ? account->weights[n] * open_length(account, n) : 0;
            weight += is_long ? account->weights[n] : 0;
        }
        account->longest = weight > 0 ? (need - lack / 2) / weight : 1;
    }
}

static void for_each(Account *accounts, size_t count, void (*update)(Account *)) {
#pragma omp parallel for
    for (size_t k = 0; k < count; k++) {
        update(&accounts[k]);
    }
}

static void lend(Account *accounts, size_t count) {
    for_each(accounts, count, find_spare);
    for_each(accounts, count, ask);
    for_each(accounts, count, add_up_demand);
    for_each(accounts, count, transfer);
}

static void shorten(Account *accounts, size_t count) {
    for_each(accounts, count, find_longest);
    for (const Account *account = accounts; account < accounts + count; account++) {
        for (int n = 0; n < FACE_EDGES; n++) {
            if (open_length(account, n) > account->longest) {
                *account->edges[n] = (Real)(1 - account->longest);
            }
        }
    }
}

// What is still lacking is added. A cut face stays marked as cut, even if it has become whole.
static void close_accounts(CutCells *cuts, const BitSet *faces, const Account *accounts) {
#pragma omp parallel for
    for (size_t k = 0; k < faces->count; k++) {
        Real *fraction = pec_fraction_at(cuts, cut_site_of(cuts, faces->members[k]));
        const double closed = 1 - fmax(accounts[k].area, need_of(&accounts[k]));
        if (*fraction > 0 || closed > FLT_EPSILON) {
            *fraction = (Real)fmax(closed, FLT_MIN);
            bit_set_add(&cuts->slanted, faces->members[k]);
        }
    }
}

bool lent_area_apply(CutCells *cuts, Pool *pool) {
    BitSet faces = cut_site_set(cuts, pool);
    if (!bit_set_list(&cuts->slanted, pool)) {
        return false;
    }
#pragma omp parallel for
    for (size_t k = 0; k < cuts->slanted.count; k++) {
        add_with_neighbours(cuts, cut_site_of(cuts, cuts->slanted.members[k]), &faces);
    }
    Account *accounts =
        bit_set_list(&faces, pool) ? pool_allocate(pool, faces.count, sizeof *accounts) : NULL;
    if (!accounts || faces.count == 0) {
        return !pool->failed;
    }
    open_accounts(cuts, &faces, accounts);
    lend(accounts, faces.count);
    for (int round = 0; round < SHARINGS && !grid_is_3d(cuts->grid); round++) {
        for_each(accounts, faces.count, find_spare);
        for_each(accounts, faces.count, share_spare);
        lend(accounts, faces.count);
    }
    for (int round = 0; round < SHORTENINGS; round++) {
        shorten(accounts, faces.count);
        lend(accounts, faces.count);
    }
    close_accounts(cuts, &faces, accounts);
    return bit_set_list(&cuts->slanted, pool);
}
