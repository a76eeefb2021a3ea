# Reads the --help of ./wta, of each of its commands and of ./wta-check. A second script prints a
# manual or a completion from what this leaves:
#
#   version, purpose, exit_codes
#   for each page p from 1 to pages, of which the last is wta-check's and the others are commands:
#     name[p], usage[p], summary[p], details[p] (lines), and for each o from 1 to options[p]:
#       long[p, o], short[p, o], value[p, o] (such as FILE), about[p, o], choices[p, o] (words)

function trimmed(text) {
  sub(/^ +/, "", text)
  sub(/ +$/, "", text)
  return text
}

# The words of a description such as "free (default), ignore or all", less placeholders like grid:M.
function choices_in(text,    parts, count, i, words) {
  gsub(/ \([^)]*\)| for [^ ]*[^ ,]/, "", text)
  sub(/^[^:]*: /, "", text)
  if (!sub(/,? or /, ", ", text) || text !~ /^[a-z][a-z:A-Z]*(, [a-z][a-z:A-Z]*)+$/) return ""
  count = split(text, parts, ", ")
  for (i = 1; i <= count; i++) {
    sub(/[A-Z]+$/, "", parts[i])
    words = words (i > 1 ? " " : "") parts[i]
  }
  return words
}

function read_option(p, line,    o, sides) {
  o = ++options[p]
  line = trimmed(line)
  if (line ~ /^-[a-zA-Z], /) {
    short[p, o] = substr(line, 2, 1)
    line = substr(line, 5)
  }
  split(substr(line, 3, index(line, " ") - 3), sides, "=")
  long[p, o] = sides[1]
  value[p, o] = sides[2]
  about[p, o] = trimmed(substr(line, index(line, " ")))
  choices[p, o] = value[p, o] == "" ? "" : choices_in(about[p, o])
}

function read_page(p, program,    help, line, in_options) {
  help = "LC_ALL=C ./" program " --help"
  while ((help | getline line) > 0) {
    if (usage[p] == "") {
      sub(/^Usage:/, "", line)
      sub(/\[OPTION[^]]*\]/, "[OPTION...]", line)
      usage[p] = trimmed(line)
    } else if (summary[p] == "") {
      summary[p] = line
    } else if (line ~ /Options:$/ || line == "") {
      in_options = line != ""
      if (!in_options && details[p] != "") details[p] = details[p] "\n"
    } else if (in_options) {
      read_option(p, line)
    } else {
      details[p] = details[p] line "\n"
    }
  }
  close(help)
  if (!options[p]) exit 1
}

function takes_path(p, o) { return value[p, o] ~ /^(FILE|CSV|DIR|OUT)$/ }

function read_programs(    line, p) {
  "./wta --version" | getline version
  while (("./wta --help" | getline line) > 0) {
    if (line ~ /^  [a-z]/) name[++pages] = substr(line, 3, index(substr(line, 3), " ") - 1)
    else if (line ~ /^Exit codes: /) exit_codes = substr(line, 13)
    else if (purpose == "" && line != "" && line !~ /^Usage/) purpose = line
  }
  if (!pages) exit 1
  for (p = 1; p <= pages; p++) read_page(p, "wta " name[p])
  name[++pages] = "wta-check"
  read_page(pages, "wta-check")
}

BEGIN { read_programs() }
