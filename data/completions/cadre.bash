# shellcheck shell=bash
# Cadre itself works out the candidates: see `cadre --complete` in docs/commands.md.
_cadre() {
    local kind word
    COMPREPLY=()
    {
        read -r kind
        while IFS=$'\t' read -r word _; do
            printf -v word %q "$word"
            COMPREPLY+=("$word")
        done
    } < <("${1/#\~/$HOME}" --complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$2" 2>/dev/null)
    case $kind in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    esac
}
complete -F _cadre cadre
