// The buffers from which the GPUs of one machine read each other's halos: by their addresses within
// a process, and through CUDA's IPC between processes.
#pragma once

#include "cuda/device.cuh"

class PeerBuffers {
  public:
    PeerBuffers() = default;
    PeerBuffers(const PeerBuffers &) = delete;
    PeerBuffers &operator=(const PeerBuffers &) = delete;
    // With IPC, all parts must come here, since no buffer may be freed while another maps it.
    ~PeerBuffers();

    // All parts call it. `buffer` is a whole allocation: two copies of what `sent` lists. False if
    // the team has failed.
    bool connect(const Halo &given, const HaloSpans &sent, Real *buffer);

    bool is_connected() const {
        return halo != nullptr;
    }

    // Whether both ends of a link can read the other's buffer.
    bool is_direct(size_t link) const {
        return peers[link].is_direct;
    }

    // What the peer of such a link has for this part, in one of its copies.
    const Real *source(size_t link, int copy) const {
        return peers[link].buffer + peers[link].offer.first + copy * peers[link].offer.length;
    }

  private:
    struct Offer {
        Real *buffer;
        cudaIpcMemHandle_t handle;
        bool has_handle;
        size_t first, length; // of the link's stretch, and of one copy
    };

    struct Peer {
        Offer own, offer;
        Real *buffer; // NULL if it cannot be read
        bool reads, is_read, is_direct;
    };

    template <class Member>
    bool trade(Member Peer::*sent, Member Peer::*received);

    const Halo *halo = nullptr;
    Peer *peers = nullptr;
    Transfer *transfers = nullptr;
    Pool pool = {};
};
