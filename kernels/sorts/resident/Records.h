// What the host and the resident sort both read. This file is C++ as well as OpenCL C.

// The groups whose counts are summed in one row. A group then reads a row for each team, and those of its own team.
enum { TEAM_GROUPS = 12, MOST_TEAMS = 12 };
