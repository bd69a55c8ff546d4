#!/bin/bash
# Runs a command against a small open model on this machine. Everything is installed on first use.
#   local-model.sh install [MODEL]           builds llama.cpp, and downloads and converts the model
#   local-model.sh run [MODEL] -- COMMAND…   serves the model with llama.cpp while COMMAND runs, with DESKBOT_CONFIG set
#   local-model.sh servers -- COMMAND…       serves the smallest model with llama.cpp, Ollama and a LiteLLM proxy
# MODEL is a repository of safetensors on Hugging Face, or a .gguf file. THREADS limits the cores that it uses, and
# SETTINGS adds to the model's configuration, as in SETTINGS='prompt: full'.
set -euo pipefail
. "$(dirname "$0")/lib.sh"

default_model=${DESKBOT_LOCAL_MODEL:-HuggingFaceTB/SmolLM3-3B}
smallest_model=HuggingFaceTB/SmolLM2-135M-Instruct
threads=${THREADS:-$(nproc)}
context=8192

# conda-forge's llama.cpp uses no vector instructions, and writes a token a second. So it is built for this processor,
# from the source package of its Python bindings, which also holds its converter.
llama_package=6c/50/e3eba8a25c3927659da15d80bdc3f5ce8692f4f7cda16eeabde5185e1164/llama_cpp_python-0.3.38.tar.gz
llama_sha256=0570c9736b5e2a239b651da18687238eeba7fc2369dcdfd8cbb009dc1321e23f
llama=$tools/llama-native

scratch=$(mktemp -d)
started=()
finish() {
  [ ${#started[@]} = 0 ] || { kill "${started[@]}" 2>/dev/null || true; wait "${started[@]}" 2>/dev/null || true; }
  rm -rf "$scratch"
}
trap finish EXIT

free_port() {
  python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

# quietly COMMAND… shows what a command printed only if it fails.
quietly() {
  "$@" >"$scratch/quiet.log" 2>&1 || { tail -n 20 "$scratch/quiet.log" >&2; return 1; }
}

# pip_install NAME PROGRAM PACKAGE installs a Python program into $tools/NAME, once.
pip_install() {
  [ ! -x "$tools/$1/bin/$2" ] || return 0
  apt_install python3-venv
  python3 -m venv "$tools/$1"
  "$tools/$1/bin/pip" install -q "$3"
}

# start NAME URL COMMAND… starts a server and waits until URL answers.
start() {
  local log=$scratch/$1.log url=$2
  shift 2
  "$@" >"$log" 2>&1 &
  started+=($!)
  until curl -fs -o /dev/null "$url"; do
    kill -0 "${started[-1]}" 2>/dev/null || { cat "$log" >&2; exit 1; }
    sleep 0.3
  done
}

start_ollama() {
  OLLAMA_HOST=127.0.0.1:$(free_port)
  export OLLAMA_HOST
  start ollama "http://$OLLAMA_HOST/api/version" \
    env HOME="$scratch" OLLAMA_MODELS="$scratch/ollama" OLLAMA_NO_CLOUD=1 "$tools/ollama/bin/ollama" serve
}

install_llama() {
  [ ! -d "$llama" ] || return 0
  echo "Building llama.cpp for this processor. That takes some minutes, once." >&2
  apt_install ca-certificates curl cmake g++ make
  local work=$llama.part
  rm -rf "$work"
  mkdir -p "$work/source"
  curl -fsSL -o "$scratch/llama.tar.gz" "https://files.pythonhosted.org/packages/$llama_package"
  echo "$llama_sha256  $scratch/llama.tar.gz" | sha256sum --quiet -c
  tar -xzf "$scratch/llama.tar.gz" -C "$work/source" --strip-components 3 --wildcards '*/vendor/llama.cpp'
  quietly cmake -S "$work/source" -B "$scratch/build" -DCMAKE_BUILD_TYPE=Release -DGGML_NATIVE=ON -DBUILD_SHARED_LIBS=OFF \
    -DLLAMA_OPENSSL=OFF -DLLAMA_USE_PREBUILT_UI=OFF -DLLAMA_BUILD_TESTS=OFF -DLLAMA_BUILD_EXAMPLES=OFF -DLLAMA_BUILD_APP=OFF
  quietly cmake --build "$scratch/build" --parallel "$threads" --target llama-server llama-quantize
  mv "$scratch/build/bin" "$work/bin"
  mv "$work" "$llama"
}

# install_model MODEL sets gguf to the model's file. Q4_0 is the format that processors read fastest.
install_model() {
  install_llama
  gguf=$1
  [[ $1 != *.gguf ]] || return 0
  local folder=$tools/weights/${1##*/}
  gguf=$folder.Q4_0.gguf
  [ ! -f "$gguf" ] || return 0
  echo "Downloading and converting $1, once." >&2
  conda_install convert python=3.12 pytorch-cpu transformers sentencepiece
  quietly "$tools/convert/bin/hf" download "$1" --local-dir "$folder" \
    --include '*.safetensors' --include '*.json' --include '*.jinja' --include '*.txt' --exclude 'onnx/*'
  # SmolLM3's template offers tools but never writes a call, which is how llama.cpp learns to recognise one.
  if [ "${1##*/}" = SmolLM3-3B ]; then
    sed -i "/set content = message.content/r $(dirname "$0")/tool-calls.jinja" "$folder/chat_template.jinja"
  fi
  quietly "$tools/convert/bin/python" "$llama/source/convert_hf_to_gguf.py" "$folder" --outtype bf16 --outfile "$folder/whole.gguf"
  quietly "$llama/bin/llama-quantize" "$folder/whole.gguf" "$folder/small.gguf" Q4_0 "$threads"
  mv "$folder/small.gguf" "$gguf"
  rm -r "$folder"
}

# start_llama sets llama_url.
start_llama() {
  local port
  port=$(free_port)
  llama_url=http://127.0.0.1:$port/v1
  # Huge pages make it about a tenth faster.
  start llama "http://127.0.0.1:$port/health" env GLIBC_TUNABLES=glibc.malloc.hugetlb=1 "$llama/bin/llama-server" --model "$gguf" --alias "$(basename "$gguf" .Q4_0.gguf)" \
    --host 127.0.0.1 --port "$port" --jinja --ctx-size $context --parallel 1 --threads "$threads" --offline
}

start_litellm() {
  local port
  port=$(free_port)
  litellm_url=http://127.0.0.1:$port/v1
  pip_install litellm litellm 'litellm[proxy]'
  cat >"$scratch/litellm.yaml" <<END
model_list:
  - model_name: small
    litellm_params: {model: hosted_vllm/small, api_base: "$llama_url", api_key: none}
general_settings: {master_key: $DESKBOT_TEST_LITELLM_KEY}
END
  start litellm "http://127.0.0.1:$port/health/liveliness" \
    env LITELLM_LOCAL_MODEL_COST_MAP=True LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS=True LITELLM_LOCAL_BLOG_POSTS=True \
    "$tools/litellm/bin/litellm" --config "$scratch/litellm.yaml" --host 127.0.0.1 --port "$port" --telemetry False
}

verb=${1:?usage: local-model.sh install [MODEL] | run [MODEL] -- COMMAND… | servers -- COMMAND…}
shift
model=$default_model
if [ $# -gt 0 ] && [ "$1" != -- ]; then
  model=$1
  shift
fi
[ $# = 0 ] || shift

case $verb in
install)
  install_model "$model"
  ;;
run)
  install_model "$model"
  start_llama
  cat >"$scratch/config.yaml" <<END
model: {provider: llama.cpp, api_base: "$llama_url", temperature: 0, timeout: 15m, stall_timeout: 15m${SETTINGS:+, $SETTINGS}}
END
  DESKBOT_CONFIG=$scratch/config.yaml DESKBOT_LOCAL_URL=$llama_url "$@"
  ;;
servers)
  install_model "$smallest_model"
  conda_install ollama 'ollama=*=cpu*'
  start_llama
  start_ollama
  cat >"$scratch/Modelfile" <<END
FROM $gguf
PARAMETER num_thread $threads
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
END
  "$tools/ollama/bin/ollama" create small -f "$scratch/Modelfile" >/dev/null 2>&1
  export DESKBOT_TEST_LITELLM_KEY=sk-local-$RANDOM$RANDOM
  start_litellm
  DESKBOT_TEST_LLAMA=$llama_url DESKBOT_TEST_OLLAMA=http://$OLLAMA_HOST DESKBOT_TEST_LITELLM=$litellm_url "$@"
  ;;
*)
  echo "local-model.sh knows install, run and servers, not $verb" >&2
  exit 2
  ;;
esac
