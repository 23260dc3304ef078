#compdef cadre
# Cadre itself works out the candidates: see `cadre --complete` in docs/commands.md.
local -a lines=("${(@f)$(${~words[1]} --complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)}")
case $lines[1] in
files) compset -P '--*='; _files ;;
folders) compset -P '--*='; _files -/ ;;
*)
    lines=("${(@)lines[2,-1]//:/\\:}")
    lines=("${(@)${(@)lines%$'\t'}/$'\t'/:}")
    _describe cadre lines
    ;;
esac
