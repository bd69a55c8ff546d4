package nn

import (
	byteorder "encoding/binary"
	"maps"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// smallestShrunk keeps the first layers and the depthwise filters exact: they are few, and the most sensitive.
const smallestShrunk = 8000

// Shrink returns the model at about a quarter of its size, with the given metadata added. Large weights become 8-bit
// integers with a scale for each output channel, behind DequantizeLinear nodes; Load turns them back into floats.
func Shrink(model []byte, metadata map[string]string) (shrunk []byte, err error) {
	defer recoverInto(&err)
	var added, kept []byte
	for f := range fields(find(model, modelGraph)) {
		name, weights := largeWeights(f)
		if weights == nil {
			kept = append(kept, f.whole...)
			continue
		}
		added = append(added, quantize(name, weights)...)
	}
	for f := range fields(model) {
		if f.number != modelGraph {
			shrunk = append(shrunk, f.whole...)
		}
	}
	shrunk = appendBytes(shrunk, modelGraph, append(added, kept...))
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		entry := appendBytes(appendBytes(nil, entryKey, key), entryValue, metadata[key])
		shrunk = appendBytes(shrunk, modelMetadata, entry)
	}
	return shrunk, nil
}

// largeWeights returns the tensor that a graph's field defines, if it is worth shrinking.
func largeWeights(f field) (name string, weights *tensor) {
	var message []byte
	switch {
	case f.number == graphInitializer:
		name, message = string(find(f.value, tensorName)), f.value
	case f.number == graphNode && string(find(f.value, nodeOp)) == "Constant":
		name, message = string(find(f.value, nodeOutput)), find(find(f.value, nodeAttribute), attributeTensor)
	}
	if len(message) < 4*smallestShrunk || elementType(message) != typeFloat {
		return "", nil
	}
	weights = parseTensor(message)
	if len(weights.shape) < 2 || slices.Max(weights.shape) == len(weights.data) {
		return "", nil // a bias
	}
	return name, weights
}

// quantize returns the graph fields that define name by integers and scales.
func quantize(name string, weights *tensor) []byte {
	axis := 0 // where a filter has its output channels; a matrix has them last
	if len(weights.shape) == 2 {
		axis = 1
	}
	channels, run := weights.shape[axis], volume(weights.shape[axis+1:])
	scales := slices.Repeat([]float32{1e-12}, channels)
	for i, weight := range weights.data {
		scale := &scales[i/run%channels]
		*scale = max(*scale, max(weight, -weight)/math.MaxInt8)
	}
	integers := make([]byte, len(weights.data))
	for i, weight := range weights.data {
		integers[i] = byte(int8(math.Round(float64(weight / scales[i/run%channels]))))
	}
	out := appendBytes(nil, graphInitializer, encodeTensor(name+".int8", typeInt8, weights.shape, integers))
	out = appendBytes(out, graphInitializer, encodeFloats(name+".scale", []int{channels}, scales))
	dequantize := encodeNode("DequantizeLinear", name, name+".int8", name+".scale")
	along := appendInt(appendBytes(nil, attributeName, "axis"), attributeInt, axis)
	return appendBytes(out, graphNode, appendBytes(dequantize, nodeAttribute, along))
}

func encodeNode(op, output string, inputs ...string) []byte {
	message := appendBytes(appendBytes(nil, nodeOp, op), nodeOutput, output)
	for _, input := range inputs {
		message = appendBytes(message, nodeInput, input)
	}
	return message
}

func encodeFloats(name string, shape []int, values []float32) []byte {
	var raw []byte
	for _, value := range values {
		raw = byteorder.LittleEndian.AppendUint32(raw, math.Float32bits(value))
	}
	return encodeTensor(name, typeFloat, shape, raw)
}

func encodeTensor(name string, elementType int, shape []int, raw []byte) []byte {
	message := appendInt(appendBytes(nil, tensorName, name), tensorType, elementType)
	for _, size := range shape {
		message = appendInt(message, tensorDims, size)
	}
	return appendBytes(message, tensorRaw, raw)
}

func appendBytes[T string | []byte](message []byte, number protowire.Number, value T) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, number, protowire.BytesType), []byte(value))
}

func appendInt(message []byte, number protowire.Number, value int) []byte {
	return protowire.AppendVarint(protowire.AppendTag(message, number, protowire.VarintType), uint64(value))
}
