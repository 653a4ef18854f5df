# Completion for bash. `thresher --complete` knows the commands, options and values.

_thresher() {
  local word words=() answer
  # Bash cuts --name=value into three words.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word == = ]] || words+=("$word")
  done
  mapfile -t answer < <("${1/#\~\//$HOME/}" --complete "${words[@]}" "$2" 2>/dev/null)
  COMPREPLY=("${answer[@]:1}")
  COMPREPLY=("${COMPREPLY[@]%%$'\t'*}")
  case ${answer[0]-} in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
  esac
}

complete -F _thresher thresher
