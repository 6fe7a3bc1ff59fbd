// One instance is one quad, drawn as a strip of its four corners.

layout(location = 0) in vec4 axes;
layout(location = 1) in vec2 origin;
layout(location = 2) in vec4 source;
layout(location = 3) in float sharpness;
layout(location = 4) in vec4 color;

// From the viewport's pixels to clip space: a factor and an offset.
uniform vec4 projection;

out vec2 texel;
flat out vec4 bounds;
flat out vec4 tint;
flat out float outline_sharpness;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 pixel = origin + axes.xy * corner.x + axes.zw * corner.y;
    gl_Position = vec4(pixel * projection.xy + projection.zw, 0.0, 1.0);
    texel = source.xy + source.zw * corner;
    bounds = vec4(source.xy + 0.5, source.xy + max(source.zw - 0.5, 0.5));
    tint = vec4(color.rgb * color.a, color.a);
    outline_sharpness = sharpness;
}
