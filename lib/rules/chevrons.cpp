// nvcc reads `<< <` and `>> >` as a launch, and some formatters write them so. Clang does not.
#include "rules/rules.h"

namespace hipwright {

void closeUpChevrons(const FileView& view, Proposals& proposals) {
  for (const Chevrons& launch : findLaunches(view.lexed)) {
    Proposal proposal{"spaced-chevrons", view.locate(launch.open.begin)};
    for (const TokenRange chevrons : {launch.open, launch.close}) {
      std::string angles;
      std::string between;
      for (size_t token = chevrons.begin; token < chevrons.end; ++token) {
        angles += view.lexed[token].text;
        if (token > chevrons.begin)
          between += view.lexed.source().slice(view.lexed[token - 1].end, view.lexed[token].offset);
      }
      if (between.empty())
        continue;
      // Comments and line breaks move behind the chevrons.
      if (between.find_first_not_of(" \t") != std::string::npos)
        angles += between;
      const ByteRange bytes = view.lexed.bytes(chevrons);
      proposal.fix.push_back(replacement(bytes.begin, bytes.end, angles));
    }
    proposals.push_back(std::move(proposal));
  }
}

} // namespace hipwright
