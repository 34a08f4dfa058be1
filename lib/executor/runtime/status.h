#pragma once

namespace hipwright::runtime {

/// The result of a call to the runtime. CUDA and HIP give all of these the same numbers.
enum class Status {
  success = 0,
  invalidValue = 1,
  outOfMemory = 2,
  invalidConfiguration = 9,
  invalidPitch = 12,
  invalidSymbol = 13,
  invalidDirection = 21,
  missingConfiguration = 52,
  invalidFunction = 98,
  invalidDevice = 101,
  invalidImage = 200,
  invalidContext = 201,
  noCodeForDevice = 209,
  unsupportedLimit = 215,
  contextInUse = 216,
  peerUnsupported = 217,
  invalidPtx = 218,
  fileNotFound = 301,
  invalidHandle = 400,
  illegalState = 401,
  notFound = 500,
  notReady = 600,
  launchOutOfResources = 701,
  peerAlreadyEnabled = 704,
  peerNotEnabled = 705,
  assertion = 710,
  alreadyRegistered = 712,
  notRegistered = 713,
  launchFailure = 719,
  cooperativeLaunchTooLarge = 720,
  notSupported = 801,
  captureUnsupported = 900,
  captureInvalidated = 901,
  captureUnmatched = 903,
  captureImplicit = 906,
  graphUpdateFailure = 910,
};

/// Ends a call to the runtime API: applies any lasting kernel error, and keeps the thread's last
/// error by the vendor's rule. Returns what the caller is to see.
Status finishCall(Status status);

/// The thread's last error. Taking it clears it, unless it is a lasting one.
Status peekLastError();
Status takeLastError();

/// What calls to the runtime API leave behind on a thread, and calls to CUDA's driver do not.
struct CallTraces {
  Status lastError = Status::success;
  bool hasCalled = false; ///< A call makes the primary context current, if none is.
};

CallTraces& callTraces();

/// From now on every call fails with `status`, as after a kernel's trap. Success undoes that.
void setLastingError(Status status);
bool hasLastingError();

/// True of HIP before 7.0. Each vendor's API defines it.
bool successClearsLastError();
/// True of CUDA from 13.0, whose runtime gives the driver's statuses for a launch. Each vendor's
/// API defines it.
bool launchesAnswerAsDriver();

} // namespace hipwright::runtime
