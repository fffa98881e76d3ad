// Lit, textured sprites that face the camera. Compile `place` as vs_6_0 and `shade` as ps_6_0.

#define MAX_LAMPS 4

struct Lamp {
    float3 position;
    float reach;
    float4 colour;
};

struct Camera {
    float4x4 view;
    float4x4 projection;
    float4 eye;
};

cbuffer Frame : register(b0) {
    Camera camera;
    Lamp lamps[MAX_LAMPS];
    int lamp_count;
};

struct Batch {
    float2 atlas_step;
    float cutoff;
    uint columns;
};

[[vk::push_constant]] Batch batch;
[[vk::constant_id(0)]] const bool has_fog = true;

Texture2D<float4> atlas : register(t1);
TextureCube sky : register(t2);
SamplerState smooth : register(s1);

struct Corner {
    [[vk::location(0)]] float3 centre : POSITION0;
    [[vk::location(1)]] float2 size : TEXCOORD0;
    [[vk::location(2)]] uint picture : TEXCOORD1;
};

struct Point {
    float4 position : SV_Position;
    float3 world : POSITION0;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

static const float2 offsets[4] = {float2(-1, -1), float2(1, -1), float2(-1, 1), float2(1, 1)};

Point place(Corner corner, uint index : SV_VertexID) {
    const float3x3 to_world = transpose((float3x3)camera.view);
    const float2 offset = offsets[index & 3];

    Point result = (Point)0;
    result.world = corner.centre + mul(to_world, float3(offset * corner.size, 0.0));
    result.normal = normalize(cross(to_world[0], to_world[1]));
    result.position = mul(camera.projection, mul(camera.view, float4(result.world, 1.0f)));
    result.uv.x = corner.picture % batch.columns;
    result.uv.y = corner.picture / batch.columns;
    result.uv = (result.uv + offset * 0.5 + 0.5) * batch.atlas_step;
    return result;
}

float3 light_from(Lamp lamp, float3 world, float3 normal) {
    float3 way = lamp.position - world;
    float strength = saturate(1.0 - length(way) / lamp.reach);
    return lamp.colour.rgb * pow(strength, 2.2) * max(dot(normal, normalize(way)), 0.0);
}

float4 shade(Point input) : SV_Target {
    float4 colour = atlas.Sample(smooth, input.uv);
    if (colour.a < batch.cutoff) {
        discard;
    }

    float3 gaze = input.world - camera.eye.xyz;
    float3 light = sky.SampleLevel(smooth, reflect(gaze, input.normal), 4).rgb;
    for (int i = 0; i < lamp_count && i < MAX_LAMPS; i++) {
        light += light_from(lamps[i], input.world, input.normal);
    }
    colour.rgb *= light;

    float fog = has_fog ? clamp(1.0 - exp(-0.01 * abs(gaze.z)), 0.0, 0.8) : 0.0;
    return float4(lerp(colour.rgb, (float3)0.7, fog), colour.a);
}
