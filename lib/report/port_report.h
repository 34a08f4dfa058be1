// What `port` prints: the findings, then a summary.
#pragma once

#include "engine/port.h"

namespace hipwright {

std::string portReportAsText(const PortRequest& request, const PortResult& result, bool colour);
std::string portReportAsJson(const PortRequest& request, const PortResult& result);

} // namespace hipwright
