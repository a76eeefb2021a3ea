# Completion for fish.

function quoted(text) {
  gsub(/['\\]/, "\\\\&", text)
  return "'" text "'"
}

BEGIN {
  for (p = 1; p <= pages; p++) {
    start = "complete -c wta-check"
    if (p < pages) {
      print "complete -c wta -f -n __fish_use_subcommand -a " name[p] " -d " quoted(summary[p])
      start = "complete -c wta -n '__fish_seen_subcommand_from " name[p] "'"
    }
    for (o = 1; o <= options[p]; o++)
      print start " -l " long[p, o] (short[p, o] ? " -s " short[p, o] : "") \
        (takes_path(p, o) ? " -r" : value[p, o] ? " -x" : "") \
        (choices[p, o] ? " -a " quoted(choices[p, o]) : "") " -d " quoted(about[p, o])
  }
}
