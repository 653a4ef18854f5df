# Completion for fish. `thresher --complete` knows the commands, options and values.

function __thresher_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l lead ''
    if string match -q -- '--*=*' "$typed"
        set -l parts (string split -m 1 = -- $typed)
        set -a words $parts[1]
        set lead $parts[1]=
        set typed $parts[2]
    end
    set -l answer ($words[1] --complete $words[2..] "$typed" 2>/dev/null)
    switch "$answer[1]"
        case files
            set -a answer (__fish_complete_path "$typed")
        case folders
            set -a answer (__fish_complete_directories "$typed")
    end
    string join \n -- $lead$answer[2..]
end

complete -c thresher -f -a '(__thresher_complete)'
