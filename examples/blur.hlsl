// One row of a separable blur, through shared memory. Compile it as cs_5_0 or later.

#ifndef RADIUS
#define RADIUS 2
#endif

static const uint group_size = 64;

Texture2D<float3> source : register(t0);
StructuredBuffer<float> weights : register(t1);
RWTexture2D<float4> target : register(u2);

groupshared float3 row[group_size + 2 * RADIUS];

void fetch(uint slot, int2 first, uint width) {
    row[slot] = source[uint2(clamp(first.x + int(slot) - RADIUS, 0, int(width) - 1), first.y)];
}

[numthreads(group_size, 1, 1)]
void main(uint3 texel : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    uint width, height;
    source.GetDimensions(width, height);

    int2 first = int2(texel.x - lane, texel.y);
    fetch(lane, first, width);
    if (lane < 2 * RADIUS) {
        fetch(group_size + lane, first, width);
    }
    GroupMemoryBarrierWithGroupSync();

    if (any(texel.xy >= uint2(width, height))) {
        return;
    }
    float3 sum = 0;
    [unroll]
    for (uint tap = 0; tap <= 2 * RADIUS; ++tap) {
        sum += weights[tap] * row[lane + tap];
    }
    target[texel.xy] = float4(sum, 1);
}
