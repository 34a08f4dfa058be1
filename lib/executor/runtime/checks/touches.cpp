#include "executor/runtime/checks/touches.h"

#include "executor/runtime/checks/hash.h"
#include "executor/runtime/checks/host_access.h"
#include "executor/runtime/checks/ordering.h"
#include "executor/runtime/checks/shadow.h"
#include "executor/runtime/device.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <unordered_map>

namespace hipwright::runtime {
namespace {

struct Touches {
  std::mutex mutex;
  bool isGathering = false;
  Hashing hashing = Hashing::nothing;
  /// By their allocation's address. Most kernels touch each allocation from its start to its end.
  std::map<uint64_t, std::vector<Piece>> pieces;
  std::vector<uint64_t> heapPages;
  std::unordered_map<uint64_t, uint64_t> hashesAtFirstWrite; ///< By address.
  std::atomic<bool> hadSideEffect = false;
};

template <typename Visit>
void forEachPieceOf(uint64_t page, Visit visit) {
  const auto& live = allocations();
  for (auto next = live.lower_bound(page + pageBytes); next != live.begin();) {
    const Allocation& allocation = (--next)->second;
    const uint64_t end = std::min(allocation.address + allocation.size, page + pageBytes);
    if (end <= page)
      break;
    const uint64_t begin = std::max(allocation.address, page);
    visit(Piece{&allocation, begin, end - begin});
  }
}

void touchPage(Touches& touches, uint64_t page, bool writes) {
  uint8_t& flags = flagsOfPage(page);
  bool isAllocated = false;
  forEachPieceOf(page, [&](Piece piece) {
    isAllocated = true;
    openToWork(*piece.allocation);
    checkOrder(*piece.allocation, piece.address, piece.size, writes);
    if (flags == 0 && touches.hashing == Hashing::allPieces)
      piece.hashBefore = piece.hashNow();
    if (flags == 0)
      touches.pieces[piece.allocation->address].push_back(piece);
    if (writes && touches.hashing == Hashing::writtenPieces)
      touches.hashesAtFirstWrite[piece.address] = piece.hashNow();
  });
  if (isAllocated) {
    flags |= writes ? pageWasWritten : pageWasRead;
  } else if (heapArea.contains(page)) {
    touches.hadSideEffect = true;
    touches.heapPages.push_back(page);
    flags = pageWasRead | pageWasWritten;
  } else if (!allocationArea.contains(page)) {
    takeAsWritten(page, pageBytes);
    flags = pageWasRead | pageWasWritten;
  }
}

} // namespace

uint64_t Piece::hashNow() const {
  if (isUnwritten(address, size))
    return 0;
  openToWork(*allocation);
  return hashBytes(reinterpret_cast<const void*>(address), size);
}

void beginTouches(Hashing hashing) {
  mapShadow();
  Touches& touches = immortal<Touches>();
  touches.isGathering = true;
  touches.hashing = hashing;
  touches.hadSideEffect = false;
}

bool isGatheringTouches() {
  return immortal<Touches>().isGathering;
}

void touchPages(uint64_t address, uint64_t size, bool writes) {
  const uint8_t flag = writes ? pageWasWritten : pageWasRead;
  for (uint64_t page = address / pageBytes * pageBytes; page < address + size; page += pageBytes) {
    if ((flagsOfPage(page) & flag) != 0)
      continue;
    Touches& touches = immortal<Touches>();
    const std::lock_guard lock(touches.mutex);
    if ((flagsOfPage(page) & flag) == 0)
      touchPage(touches, page, writes);
  }
}

std::vector<Piece> touchedPieces() {
  Touches& touches = immortal<Touches>();
  std::vector<Piece> pieces;
  for (const auto& [allocation, own] : touches.pieces)
    pieces.insert(pieces.end(), own.begin(), own.end());
  if (!std::ranges::is_sorted(pieces, {}, &Piece::address))
    std::ranges::sort(pieces, {}, &Piece::address);
  for (Piece& piece : pieces) {
    piece.wasRead = (flagsOfPage(piece.address) & pageWasRead) != 0;
    piece.wasWritten = (flagsOfPage(piece.address) & pageWasWritten) != 0;
    if (piece.wasWritten && touches.hashing == Hashing::writtenPieces)
      piece.hashBefore = touches.hashesAtFirstWrite[piece.address];
    piece.changed =
        piece.wasWritten && (piece.hashBefore == 0 ? !isUnwritten(piece.address, piece.size)
                                                   : piece.hashBefore != piece.hashNow());
  }
  return pieces;
}

void endTouches() {
  Touches& touches = immortal<Touches>();
  for (const auto& [allocation, pieces] : touches.pieces)
    for (const Piece& piece : pieces)
      if ((flagsOfPage(piece.address) & pageWasWritten) != 0)
        clearFreshBits(piece.address, piece.size);
  for (const auto& [allocation, pieces] : touches.pieces)
    for (const Piece& piece : pieces)
      flagsOfPage(piece.address) = 0;
  for (const uint64_t page : touches.heapPages)
    flagsOfPage(page) = 0;
  touches.pieces.clear();
  touches.heapPages.clear();
  touches.hashesAtFirstWrite = {};
  touches.isGathering = false;
}

void noteSideEffect() {
  immortal<Touches>().hadSideEffect = true;
}

bool hadSideEffect() {
  return immortal<Touches>().hadSideEffect;
}

} // namespace hipwright::runtime
