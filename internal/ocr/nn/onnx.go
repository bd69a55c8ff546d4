package nn

import (
	byteorder "encoding/binary"
	"fmt"
	"iter"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers of onnx.proto.
const (
	modelGraph, modelMetadata                            = 7, 14
	entryKey, entryValue                                 = 1, 2
	graphNode, graphInitializer, graphInput, graphOutput = 1, 5, 11, 12
	valueName                                            = 1
	nodeInput, nodeOutput, nodeOp, nodeAttribute         = 1, 2, 4, 5

	attributeName, attributeFloat, attributeInt, attributeText, attributeTensor, attributeInts = 1, 2, 3, 4, 5, 8

	tensorDims, tensorType, tensorFloats, tensorInt32s, tensorInt64s, tensorName, tensorRaw = 1, 2, 4, 5, 7, 8, 9
)

// Element types of onnx.proto.
const typeFloat, typeInt8, typeInt32, typeInt64 = 1, 3, 6, 7

// graph is an ONNX model as the file has it.
type graph struct {
	nodes         []*node
	constants     map[string]*tensor
	input, output string
	metadata      map[string]string
}

type node struct {
	op         string
	inputs     []string
	output     string
	attributes map[string]attribute
	layer      *layer // the weights of a Conv, ConvTranspose or MatMul, with what was fused into it
}

type attribute struct {
	float  float32
	ints   []int
	text   string
	tensor *tensor
}

func (n *node) ints(name string, otherwise ...int) []int {
	if a, ok := n.attributes[name]; ok {
		return a.ints
	}
	return otherwise
}

func (n *node) int(name string, otherwise int) int { return n.ints(name, otherwise)[0] }

func (n *node) float(name string, otherwise float32) float32 {
	if a, ok := n.attributes[name]; ok {
		return a.float
	}
	return otherwise
}

// field is one field of a protobuf message.
type field struct {
	number protowire.Number
	kind   protowire.Type
	value  []byte // without the tag, and without the length if it has one
	whole  []byte
}

func fields(message []byte) iter.Seq[field] {
	return func(yield func(field) bool) {
		for rest := message; len(rest) > 0; {
			number, kind, size := protowire.ConsumeField(rest)
			require(size > 0, "the file is cut short, or is not ONNX")
			_, _, tag := protowire.ConsumeTag(rest)
			f := field{number, kind, rest[tag:size], rest[:size]}
			if kind == protowire.BytesType {
				f.value, _ = protowire.ConsumeBytes(f.value)
			}
			if !yield(f) {
				return
			}
			rest = rest[size:]
		}
	}
}

// find returns the value of a message's first field with the given number.
func find(message []byte, number protowire.Number) []byte {
	for f := range fields(message) {
		if f.number == number {
			return f.value
		}
	}
	return nil
}

// ints reads one integer or a packed run of them.
func (f field) ints() []int {
	var ints []int
	for rest := f.value; len(rest) > 0; {
		value, size := protowire.ConsumeVarint(rest)
		require(size > 0, "a number is cut short")
		ints, rest = append(ints, int(min(max(int64(value), math.MinInt32), math.MaxInt32))), rest[size:]
	}
	return ints
}

func parseModel(model []byte) *graph {
	g := &graph{constants: map[string]*tensor{}, metadata: map[string]string{}}
	for f := range fields(model) {
		if f.number == modelMetadata {
			g.metadata[string(find(f.value, entryKey))] = string(find(f.value, entryValue))
		}
	}
	for f := range fields(find(model, modelGraph)) {
		switch f.number {
		case graphNode:
			g.nodes = append(g.nodes, parseNode(f.value))
		case graphInitializer:
			g.constants[string(find(f.value, tensorName))] = parseTensor(f.value)
		case graphInput:
			if g.input == "" {
				g.input = string(find(f.value, valueName))
			}
		case graphOutput:
			g.output = string(find(f.value, valueName))
		}
	}
	require(len(g.nodes) > 0 && g.input != "" && g.output != "", "the file holds no network")
	return g
}

func parseNode(message []byte) *node {
	n := &node{op: string(find(message, nodeOp)), output: string(find(message, nodeOutput))}
	n.attributes = map[string]attribute{}
	for f := range fields(message) {
		switch f.number {
		case nodeInput:
			n.inputs = append(n.inputs, string(f.value))
		case nodeAttribute:
			n.attributes[string(find(f.value, attributeName))] = parseAttribute(f.value)
		}
	}
	return n
}

func parseAttribute(message []byte) attribute {
	var a attribute
	for f := range fields(message) {
		switch f.number {
		case attributeFloat:
			a.float = decodeRaw(f.value, typeFloat)[0]
		case attributeInt, attributeInts:
			a.ints = append(a.ints, f.ints()...)
		case attributeText:
			a.text = string(f.value)
		case attributeTensor:
			a.tensor = parseTensor(f.value)
		}
	}
	return a
}

func parseTensor(message []byte) *tensor {
	t := &tensor{}
	for f := range fields(message) {
		switch f.number {
		case tensorDims:
			t.shape = append(t.shape, f.ints()...)
		case tensorFloats:
			t.data = append(t.data, decodeRaw(f.value, typeFloat)...)
		case tensorInt32s, tensorInt64s:
			for _, value := range f.ints() {
				t.data = append(t.data, float32(value))
			}
		case tensorRaw:
			t.data = decodeRaw(f.value, elementType(message))
		}
	}
	require(len(t.data) == volume(t.shape), "a tensor's data does not fit its shape")
	return t
}

func elementType(tensor []byte) int { return field{value: find(tensor, tensorType)}.ints()[0] }

func decodeRaw(raw []byte, elementType int) []float32 {
	var values []float32
	switch elementType {
	case typeFloat:
		values = make([]float32, len(raw)/4)
		for i := range values {
			values[i] = math.Float32frombits(byteorder.LittleEndian.Uint32(raw[4*i:]))
			require(values[i]-values[i] == 0, "a weight is not a number")
		}
	case typeInt8:
		values = make([]float32, len(raw))
		for i, b := range raw {
			values[i] = float32(int8(b))
		}
	case typeInt32:
		for ; len(raw) >= 4; raw = raw[4:] {
			values = append(values, float32(int32(byteorder.LittleEndian.Uint32(raw))))
		}
	case typeInt64:
		for ; len(raw) >= 8; raw = raw[8:] {
			values = append(values, float32(int64(byteorder.LittleEndian.Uint64(raw))))
		}
	default:
		panic(fmt.Sprintf("tensors of ONNX type %d are not supported", elementType))
	}
	return values
}
