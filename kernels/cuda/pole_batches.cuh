// One lane's item of a PoleBatch: how it is loaded, stepped and stored. The sums and their order
// are those of poles_advance.
#pragma once

#include "cuda/async_copy.cuh"
#include "cuda/quad.cuh"

// The memory that holds a window's poles.
struct PoleArea {
    char *start;
    uint32_t second_exchange; // how many values it lies past the first, or 0 if there is none

    template <class Element>
    __device__ __forceinline__ Element *at(uint32_t byte) const {
        return reinterpret_cast<Element *>(start + byte);
    }
    __device__ __forceinline__ Real *exchanged(uint32_t place) const {
        return at<Real>(0) + (place >> PLACE_SHIFT);
    }
    __device__ __forceinline__ Quad *first_quad(PoleBatch batch) const {
        return at<Quad>(batch.data + batch.pole_count * (uint32_t)sizeof(PoleTerm)) + my_lane();
    }
    __device__ __forceinline__ SitePoles *site_poles(PoleBatch batch) const {
        return at<SitePoles>(batch.data + WARP_LANES * (uint32_t)sizeof(Real));
    }
};

struct PoleSource {
    const Real *state;
    const PoleTerm *terms;
    bool spilled;

    template <class Element>
    __device__ __forceinline__ void copy(Element *to, const void *from) const {
        if (spilled) {
            *to = *static_cast<const Element *>(from);
        } else {
            copy_async<1>(to, static_cast<const Element *>(from), 0, true);
        }
    }
};

// Calls visit(held, element) for each variable of an item, with its element of STATE_POLES.
template <class Visit>
__device__ __forceinline__ void for_variables(const PoleArea &area, PoleBatch batch, PoleItem item,
                                              Visit visit) {
    Quad *quad = area.first_quad(batch);
    SitePoles *site = area.site_poles(batch);
    ROLLED for (uint32_t k = 0; k < batch.pole_count; k++, item.state += 2 * (size_t)item.stride) {
        if (!batch.has_quads) {
            visit(&site[k].q[my_lane()], item.state + item.stride);
            visit(&site[k].p[my_lane()], item.state);
            continue;
        }
        visit(quad, item.state + item.stride);
        quad += WARP_LANES;
        if (batch.with_p >> k & 1) {
            visit(quad, item.state);
            quad += WARP_LANES;
        }
    }
}

__device__ __forceinline__ void load_item(const PoleArea &area, PoleBatch batch, PoleItem item,
                                          const PoleSource &source) {
    static_assert(MOST_ALIGNED_POLES <= (int)WARP_LANES, "a lane copies one term of quads");
    const PoleTerm *term = source.terms + batch.first_term + my_lane();
    if (!batch.has_quads) {
        ROLLED for (uint32_t k = 0; k < batch.pole_count; k++) {
            source.copy(&area.site_poles(batch)[k].term[my_lane()], term + k * WARP_LANES);
        }
    } else if (my_lane() < (int)batch.pole_count) {
        source.copy(area.at<PoleTerm>(batch.data) + my_lane(), term);
    }
    if (item.place) {
        for_variables(area, batch, item, [&](auto *held, size_t element) {
            source.copy(held, source.state + element);
        });
    }
}

__device__ __forceinline__ void store_item(const PoleArea &area, PoleBatch batch, PoleItem item,
                                           Real *state) {
    for_variables(area, batch, item, [&](auto *held, size_t element) {
        *reinterpret_cast<decltype(held)>(state + element) = *held;
    });
}

// Other items may have the quad's other cells.
__device__ __forceinline__ void write_cells(Real *first, const Quad &values, uint32_t place) {
    if ((place & PLACE_CELLS) == PLACE_CELLS) {
        quad_at(first, 0) = values;
        return;
    }
    UNROLLED_FOR(c, QUAD) {
        if (place >> c & 1) {
            first[c] = values[c];
        }
    }
}

// The padding of a run gets no drive, and so stays 0.
template <bool ADVANCE>
__device__ __forceinline__ void step_quad(const PoleArea &area, PoleBatch batch, uint32_t place) {
    Real *const exchanged = area.exchanged(place);
    Quad drive = quad_at(exchanged, 0), total = {}, change = {};
    UNROLLED_FOR(c, QUAD) {
        drive[c] = place >> c & 1 ? drive[c] : 0;
    }
    const PoleTerm *term = area.at<PoleTerm>(batch.data), *const end = term + batch.pole_count;
    Quad *held = area.first_quad(batch);
    uint32_t with_p = batch.with_p;
    ROLLED do {
        const PoleTerm own = *term;
        Quad q = held[0], p = with_p & 1 ? held[WARP_LANES] : Quad{};
        if constexpr (ADVANCE) {
            UNROLLED_FOR(c, QUAD) {
                q[c] = pole_change({own.damping, own.spring, own.strength}, p[c], q[c], drive[c]);
                p[c] += q[c];
            }
            held[0] = q;
            if (with_p & 1) {
                held[WARP_LANES] = p;
            }
        }
        UNROLLED_FOR(c, QUAD) {
            total[c] += p[c];
            change[c] += q[c];
        }
        held += WARP_LANES << (with_p & 1);
        with_p >>= 1;
    }
    while (++term < end)
        ;
    write_cells(exchanged, change, place);
    if (area.second_exchange) {
        UNROLLED_FOR(c, QUAD) {
            total[c] -= change[c];
        }
        write_cells(exchanged + area.second_exchange, total, place);
    }
}

// It gathers the next step's C and P as it goes, so that it passes over the poles only once.
template <bool ADVANCE>
__device__ __forceinline__ void step_site(const PoleArea &area, PoleBatch batch, uint32_t place) {
    const int lane = my_lane();
    Real *const exchanged = area.exchanged(place);
    Real &kept_total = area.at<Real>(batch.data)[lane];
    const Real field = *exchanged, last_total = kept_total;
    Real total = 0, change = 0, branch = 0, drive = 0;
    SitePoles *pole = area.site_poles(batch), *const end = pole + batch.pole_count;
    Real *kept_branch = &pole->branch[lane];
    ROLLED do {
        const PoleTerm term = pole->term[lane];
        Real p = pole->p[lane], q = pole->q[lane];
        const Real last_branch = pole->branch[lane];
        if (term.inverse_share != 0) {
            drive = field + real_fma(-term.inverse_share, last_branch, last_total);
            kept_branch = &pole->branch[lane];
            branch = 0;
        }
        if constexpr (ADVANCE) {
            pole->q[lane] = q =
                pole_change({term.damping, term.spring, term.strength}, p, q, drive);
            pole->p[lane] = p += q;
        }
        total += p;
        change += q;
        *kept_branch = branch += p;
    }
    while (++pole < end)
        ;
    kept_total = total;
    *exchanged = change;
    if (area.second_exchange) {
        exchanged[area.second_exchange] = total - change;
    }
}

// Leaves the next step's sums in the exchange, after it has stepped the poles if ADVANCE.
template <bool ADVANCE>
__device__ __forceinline__ void step_item(const PoleArea &area, PoleBatch batch, uint32_t place) {
    if (batch.has_quads) {
        step_quad<ADVANCE>(area, batch, place);
    } else {
        step_site<ADVANCE>(area, batch, place);
    }
}
