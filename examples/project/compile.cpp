#include <iostream>

#include <sheen/sheen.hpp>

int main() {
    const char* const shader = R"(
        RWStructuredBuffer<float> samples : register(u2);
        [numthreads(64, 1, 1)] void main(uint id : SV_DispatchThreadID) { samples[id] *= 2; }
    )";

    const sheen::Compiler compiler(SHEEN_DXC, {"-T", "cs_6_0", "--reflect"});
    const sheen::Result result = compiler.compile("double.hlsl", shader);
    for (const sheen_diagnostic& diagnostic : result.diagnostics()) {
        std::cerr << diagnostic.file << ':' << diagnostic.line << ": " << diagnostic.message << '\n';
    }
    std::cout << result.words().size() << " words\n" << result.reflection();
    return result ? 0 : 1;
}
