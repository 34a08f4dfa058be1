// A program and all its descendants, as one thing to measure and to kill.
//
// A process group is not enough, because a child can leave it. So the program runs under a keeper
// process that adopts orphans, and everything below the keeper is the tree.
#pragma once

#include "verify/run/jobs/supervisor.h"

#include <chrono>
#include <sys/types.h>

namespace hipwright::verify {

/// Owns a file descriptor.
class Descriptor {
public:
  explicit Descriptor(int number = -1) : number_(number) {}
  ~Descriptor() { reset(); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int get() const { return number_; }
  void reset(int number = -1);

private:
  int number_;
};

struct Pipe {
  Pipe();
  Descriptor reader;
  Descriptor writer;
};

struct ProcessEnd {
  int status = 0; ///< As from waitpid().
  std::chrono::duration<double> lifetime{};
};

class ProcessTree {
public:
  /// Throws Error if the program cannot start.
  explicit ProcessTree(const Job& job);
  ~ProcessTree() { kill(); }
  ProcessTree(const ProcessTree&) = delete;
  ProcessTree& operator=(const ProcessTree&) = delete;

  Descriptor& out() { return out_.reader; }
  Descriptor& err() { return err_.reader; }
  /// Becomes readable when the program itself ends.
  int endNotice() const { return ended_.reader.get(); }
  ProcessEnd waitForEnd() const;

  uint64_t residentBytes() const;
  void pause() const;
  void resume() const;
  /// Returns once no process of the tree is left.
  void kill();

private:
  void signalAll(int signal) const;

  Pipe out_;
  Pipe err_;
  Pipe ended_;
  pid_t keeper_ = 0;
};

} // namespace hipwright::verify
