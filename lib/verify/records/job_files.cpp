#include "verify/records/job_files.h"

#include "verify/records/program_fields.h"
#include "verify/run/scratch_copy.h"

namespace hipwright::verify {
namespace {

constexpr const char* descriptionName = "job.json";

/// Both ends are the same hipwright, so it needs no version. Folders are relative to the job's.
struct Description {
  Method method;
  std::vector<stored::StoredTarget> targets;
  std::vector<Subject> subjects;
  std::vector<Fingerprint> fingerprints;
};

} // namespace

namespace stored {

template <>
struct Names<Runs> {
  static constexpr std::array list = {"compared", "one", "one-reversed"};
};

template <>
struct Names<HipHeaders> {
  static constexpr std::array list = {"automatic", "real", "generated"};
};

template <>
struct Fields<Subject> {
  static void visit(auto& subject, auto field) {
    field("program", subject.program);
    field("folder", subject.program.folder);
    field("projectFlags", subject.program.projectFlags);
    field("projectHipFlags", subject.program.projectHipFlags);
    field("project", subject.program.project);
    field("ownPrograms", subject.program.ownPrograms);
    field("programs", subject.program.settings.programs);
    field("listsSources", subject.program.settings.listsSources);
    field("portFolder", subject.portFolder);
    field("portSources", subject.portSources);
    field("generatedHeaders", subject.generatedHeaders);
    field("whyNoPort", subject.whyNoPort);
    field("findings", subject.findings);
  }
};

template <>
struct Fields<Fingerprint> {
  static void visit(auto& fingerprint, auto field) {
    field("sources", fingerprint.sources);
    field("port", fingerprint.port);
  }
};

template <>
struct Fields<Description> {
  static void visit(auto& job, auto field) {
    field("runs", job.method.runs);
    field("warmUps", job.method.warmUps);
    field("repeats", job.method.repeats);
    field("headers", job.method.headers);
    field("resources", job.method.resources);
    field("resourcesOfProjects", job.method.resourcesOfProjects);
    field("jobs", job.method.jobs);
    field("targets", job.targets);
    field("subjects", job.subjects);
    field("fingerprints", job.fingerprints);
  }
};

} // namespace stored

namespace {

/// Adds `files` below `place`, as they lie to one another. Returns where `folder` then is.
fs::path addTree(const fs::path& folder, const std::set<fs::path>& files, const fs::path& place,
                 const AddFile& add) {
  const fs::path base = commonFolder(folder, files).parent_path();
  for (const fs::path& file : files)
    add(place / file.lexically_relative(base), file);
  return place / folder.lexically_relative(base);
}

Subject addSubject(const Subject& subject, const fs::path& place, const AddFile& add) {
  Subject sent = subject;
  std::set<fs::path> files = filesToCopy(subject.program);
  files.merge(subject.program.scan().files);
  sent.program.folder = addTree(subject.program.folder, files, place / "original", add);
  if (subject.portFolder.empty())
    return sent;

  files = subject.codeFor({}).files;
  if (subject.program.settings.hasOwnBuild())
    files.merge(filesToCopy(subject.portAsProgram()));
  sent.portFolder = addTree(subject.portFolder, files, place / "port", add);
  if (!subject.generatedHeaders.empty()) {
    sent.generatedHeaders = place / "headers";
    for (const fs::path& header : listFiles(subject.generatedHeaders))
      add(sent.generatedHeaders / header, subject.generatedHeaders / header);
  }
  return sent;
}

} // namespace

void addJobFiles(const JobDescription& order, const AddFile& add) {
  Description job = {.method = order.method, .fingerprints = order.fingerprints};
  for (const Target& target : order.targets)
    job.targets.push_back(stored::StoredTarget::of(target));
  for (const Subject& subject : order.subjects) {
    const std::string& project = subject.program.project;
    if (project.empty() || job.subjects.empty() || job.subjects.back().program.project != project) {
      job.subjects.push_back(addSubject(subject, std::to_string(job.subjects.size()), add));
      continue;
    }
    // A project's files are sent once.
    Subject sent = job.subjects.back();
    const fs::path folder = sent.program.folder;
    sent.program = subject.program;
    sent.program.folder = folder;
    job.subjects.push_back(std::move(sent));
  }
  const TemporaryFolder folder;
  writeFile(folder / descriptionName, stored::toLine(stored::encode(job)));
  add(descriptionName, folder / descriptionName);
}

JobDescription readJobFiles(const fs::path& folder) {
  Description job;
  stored::decode(stored::parseLine(readFile(folder / descriptionName)), job, "the job");
  for (Subject& subject : job.subjects)
    for (fs::path* path : {&subject.program.folder, &subject.portFolder, &subject.generatedHeaders})
      if (!path->empty())
        *path = fs::canonical(folder) / *path;
  JobDescription read = {job.method, {}, std::move(job.subjects), std::move(job.fingerprints)};
  for (const stored::StoredTarget& target : job.targets)
    read.targets.push_back(target.target());
  return read;
}

} // namespace hipwright::verify
