# Asio and Beast are headers alone, so the other commands start no slower for them.
find_package(Boost 1.74 CONFIG REQUIRED)
thresher_library(thresher_report Boost::headers)
