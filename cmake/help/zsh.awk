# Completion for Zsh.

function quoted(text) {
  gsub(/'/, "'\"'\"'", text)
  return "'" text "'"
}

function specification(p, o, flag,    text, action) {
  text = about[p, o]
  gsub(/[][]/, "\\\\&", text)
  action = choices[p, o] ? "(" choices[p, o] ")" : takes_path(p, o) ? "_files" : " "
  gsub(/:/, "\\:", action)
  return " \\\n    " quoted(flag "[" text "]" (value[p, o] ? ":" value[p, o] ":" action : ""))
}

BEGIN {
  print "#compdef wta wta-check\nlocal command=$service\nif [[ $service == wta ]]; then"
  print "  local -a commands=("
  for (p = 1; p < pages; p++) print "    " quoted(name[p] ":" summary[p])
  print "  )\n  (( CURRENT > 2 )) || { _describe command commands; return }"
  print "  command=$words[2]\n  shift words\n  (( CURRENT-- ))\nfi\ncase $command in"
  for (p = 1; p <= pages; p++) {
    line = "  " name[p] ") _arguments '*:file:_files'"
    for (o = 1; o <= options[p]; o++) {
      line = line specification(p, o, "--" long[p, o] (value[p, o] ? "=" : ""))
      if (short[p, o]) line = line specification(p, o, "-" short[p, o])
    }
    print line " ;;"
  }
  print "esac"
}
