#include "cuda/peer_buffers.cuh"

namespace {

// A call whose failure only closes one route.
bool succeeds(cudaError_t result) {
    if (result != cudaSuccess) {
        cudaGetLastError();
    }
    return result == cudaSuccess;
}

} // namespace

template <class Member>
bool PeerBuffers::trade(Member Peer::*sent, Member Peer::*received) {
    const size_t count = halo->link_count;
    for (size_t n = 0; n < count; n++) {
        transfers[n] = {halo->links[n].peer, &(peers[n].*sent), sizeof(Member)};
        transfers[count + n] = {halo->links[n].peer, &(peers[n].*received), sizeof(Member)};
    }
    return halo_exchange(halo, transfers, transfers + count);
}

bool PeerBuffers::connect(const Halo &given, const HaloSpans &sent, Real *buffer) {
    const size_t count = given.link_count;
    peers = static_cast<Peer *>(pool_allocate(&pool, count, sizeof(Peer)));
    transfers = static_cast<Transfer *>(pool_allocate(&pool, 2 * count, sizeof(Transfer)));
    if (!team_has_memory(given.team, !pool.failed)) {
        return false;
    }
    halo = &given;
    Offer own = {buffer, {}, false, 0, sent.length};
    for (size_t n = 0; n < count; own.first += sent.transfers[n++].size / sizeof(Real)) {
        own.has_handle = halo->links[n].place == PEER_ON_MACHINE &&
                         succeeds(cudaIpcGetMemHandle(&own.handle, buffer));
        peers[n].own = own;
    }
    if (!trade(&Peer::own, &Peer::offer)) {
        return false;
    }
    for (size_t n = 0; n < count; n++) {
        Peer &peer = peers[n];
        if (halo->links[n].place == PEER_IN_PROCESS) {
            // Where the GPUs are not wired for it, CUDA stages the copies itself.
            succeeds(cudaDeviceEnablePeerAccess(halo->links[n].device, 0));
            peer.buffer = peer.offer.buffer;
        } else if (peer.offer.has_handle &&
                   !succeeds(cudaIpcOpenMemHandle(reinterpret_cast<void **>(&peer.buffer),
                                                  peer.offer.handle,
                                                  cudaIpcMemLazyEnablePeerAccess))) {
            peer.buffer = nullptr;
        }
        peer.reads = peer.buffer != nullptr;
    }
    const bool agreed = trade(&Peer::reads, &Peer::is_read);
    for (size_t n = 0; n < count; n++) {
        peers[n].is_direct = peers[n].reads && peers[n].is_read;
    }
    return agreed;
}

PeerBuffers::~PeerBuffers() {
    size_t count = 0;
    for (size_t n = 0; halo && n < halo->link_count; n++) {
        if (halo->links[n].place == PEER_ON_MACHINE) {
            succeeds(peers[n].buffer ? cudaIpcCloseMemHandle(peers[n].buffer) : cudaSuccess);
            transfers[halo->link_count + count] = {halo->links[n].peer, &peers[n].is_read,
                                                   sizeof(bool)};
            transfers[count++] = {halo->links[n].peer, &peers[n].reads, sizeof(bool)};
        }
    }
    if (count > 0) {
        const Exchange closed = {transfers, transfers + halo->link_count, count, count};
        halo->team->exchange(halo->team, &closed);
    }
    pool_free(&pool);
}
