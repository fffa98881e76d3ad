# shellcheck shell=bash
# Completion for bash. The flags come from the program's own help.

_sheen() {
    local word=${COMP_WORDS[COMP_CWORD]} commands="batch check dxc link opt run verify" command=() words=""
    if ((COMP_CWORD > 1)) && [[ " $commands " == *" ${COMP_WORDS[1]} "* ]]; then
        command=("${COMP_WORDS[1]}")
    fi

    if [[ $word == -* ]]; then
        words=$("${COMP_WORDS[0]}" "${command[@]}" --help | sed -En 's/^  (-[^ =[]*=?).*/\1/p' | sed -E 's/^-DNAME$/-D/')
    elif ((COMP_CWORD == 1)) && [[ -n $word ]] && ! compgen -f -- "$word" >/dev/null; then
        words=$commands
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
    if [[ ${COMPREPLY[0]-} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
}

complete -o default -F _sheen sheen
