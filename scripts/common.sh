# Sourced by the other scripts, from the project's root.

# use_venv FOLDER REQUIREMENTS: activates a virtualenv that holds what the file lists.
use_venv() {
    if ! cmp -s "$2" "$1/requirements.txt"; then
        "${PYTHON:-python3}" -m venv --clear "$1"
        "$1/bin/pip" install --quiet "uv~=0.14.0"
        "$1/bin/uv" pip install --quiet --compile-bytecode --system-certs --python "$1" --requirement "$2"
        cp "$2" "$1/requirements.txt"
    fi
    # shellcheck disable=SC1091
    source "$1/bin/activate"
}

# use_extension PROFILE: lets Python import the checkout's package with the bindings that cargo built.
use_extension() {
    local suffix=so
    [[ $(uname) != Darwin ]] || suffix=dylib
    rm -f python/pit_harness/_native.abi3.so
    cp "${CARGO_TARGET_DIR:-target}/$1/libpit_python.$suffix" python/pit_harness/_native.abi3.so
    export PYTHONPATH=$PWD/python
}
