#include "arguments.h"

int main(int argc, char** argv) {
  return hipwright::dispatch({}, argc, argv);
}
