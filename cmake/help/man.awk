# The manual page of both programs.

function roff(text,    i, c, out) {
  for (i = 1; i <= length(text); i++) {
    c = substr(text, i, 1)
    out = out (c == "\\" ? "\\e" : c == "-" ? "\\-" : c == "'" ? "\\(aq" : c == "^" ? "\\(ha" : c)
  }
  return "\\&" out
}

function print_page(p,    o, lines, count, i) {
  print ".SS " roff(usage[p]) "\n" roff(summary[p]) "."
  for (o = 1; o <= options[p]; o++) {
    if (long[p, o] == "help") continue
    print ".TP\n\\fB" roff((short[p, o] ? "-" short[p, o] ", " : "") "--" long[p, o]) "\\fR" \
      (value[p, o] ? " \\fI" roff(value[p, o]) "\\fR" : "") "\n" roff(about[p, o])
  }
  sub(/\n+$/, "", details[p])
  count = split(details[p], lines, "\n")
  if (count) print ".PP"
  for (i = 1; i <= count; i++)
    print lines[i] == "" ? ".PP" : lines[i] ~ /^ / ? ".nf\n" roff(lines[i]) "\n.fi" : roff(lines[i])
}

BEGIN {
  print ".TH WTA 1 \"\" \"" version "\"\n.nh\n.ad l\n.SH NAME"
  print "wta, wta\\-check \\- " tolower(substr(purpose, 1, 1)) substr(purpose, 2, length(purpose) - 2)
  print ".SH SYNOPSIS\n.B wta\n.I COMMAND\n[OPTION...]\n.br\n" roff(usage[pages]) "\n.SH COMMANDS"
  for (p = 1; p <= pages; p++) print_page(p)
  print ".SH EXIT STATUS\n" roff(exit_codes)
  print ".SH SEE ALSO\nThe pages that are installed in\n.IR share/doc/wta ."
}
