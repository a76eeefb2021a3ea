# Completion for Bash. Where it offers nothing, Bash offers file names.

BEGIN {
  print "_wta() {\n  local current=$2 previous=$3 command=${1##*/} words="
  print "  [[ $command == wta-check ]] || command=${COMP_WORDS[1]}"
  print "  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}"
  print "  [[ $current != = ]] || current="
  print "  case $command/$previous/$current in"
  for (p = 1; p <= pages; p++) {
    words = ""
    for (o = 1; o <= options[p]; o++) {
      words = words " --" long[p, o]
      if (choices[p, o]) print "  " name[p] "/--" long[p, o] "/*) words='" choices[p, o] "' ;;"
    }
    print "  " name[p] "/*/-*) words='" substr(words, 2) "' ;;"
    if (p < pages) commands = commands name[p] " "
  }
  print "  esac"
  print "  [[ $COMP_CWORD != 1 || $1 == *wta-check ]] || words='" commands "--help --version'"
  print "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")"
  print "}\ncomplete -o default -F _wta wta wta-check"
}
