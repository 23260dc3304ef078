# Cadre itself works out the candidates: see `cadre --complete` in docs/commands.md.
function __cadre_complete
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    set -l lines ($words[1] --complete $words[2..] "$word" 2>/dev/null)
    switch "$lines[1]"
        case files
            __fish_complete_path "$word"
        case folders
            __fish_complete_directories "$word"
        case '*'
            string join \n -- $lines[2..]
    end
end
complete -c cadre -f -a '(__cadre_complete)'
