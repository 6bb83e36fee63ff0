// A part's halo on a GPU. The pass before an exchange steps the rim first, in the device's second
// stream, so the halo travels while the first stream steps the interior.
//
// A link takes the first route that is open: the peer's own buffer, if its GPU is on this machine;
// the team, if it takes a device's memory; or the team with pinned buffers on the host.
#pragma once

#include <algorithm>

#include "cuda/launchers.cuh"
#include "cuda/peer_buffers.cuh"

class GpuHalo {
  public:
    explicit GpuHalo(Halo *given) : halo(given) {
    }
    GpuHalo(const GpuHalo &) = delete;
    GpuHalo &operator=(const GpuHalo &) = delete;
    ~GpuHalo();

    // Moves the tiles or bricks that reach out of the interior to the front, and counts them.
    template <class Item, class Owned>
    size_t put_rim_first(Item *items, size_t count, Owned owned) const {
        if (!halo) {
            return 0;
        }
        const Box interior = halo_interior(halo);
        const auto is_on_rim = [&](const Item &item) {
            const Box cells = owned(item), shared = box_overlap(&cells, &interior);
            return memcmp(&cells, &shared, sizeof cells) != 0;
        };
        return (size_t)(std::stable_partition(items, items + count, is_on_rim) - items);
    }

    void plan(CudaDevice &device, const StateLocator &locator);

    // Queues the rim's work, which must finish the cells of `state` that are sent.
    template <class Work>
    void pack_after(CudaDevice &device, const State &state, Work rim) const {
        device.fork();
        device.aside([&] {
            rim();
            launch_halo_copy(device, state, spans[HALO_SENT], HALO_SENT, sent_buffer());
        });
    }

    // Waits for that and for the peers, and queues the unpacking. False if the team has failed.
    bool exchange(CudaDevice &device, const State &state);

    Halo *const halo; // NULL for a whole problem

  private:
    // A peer may still be reading one copy of it, so the exchanges take two in turn.
    Real *sent_buffer() const {
        return on_device[HALO_SENT] + copy * spans[HALO_SENT].length;
    }

    bool choose_routes(CudaDevice &device);
    void aim_messages(HaloWay way, Real *buffer);
    bool travel(CudaDevice &device);

    Pool pool = {};
    PeerBuffers peers;
    HaloSpans spans[HALO_WAYS] = {}; // their transfers point to the device
    Transfer *messages[HALO_WAYS] = {};
    char *tokens = nullptr; // by way and link
    Real *on_device[HALO_WAYS] = {};
    Real *pinned[HALO_WAYS] = {}; // NULL if no link needs them
    int copy = 0;
};
