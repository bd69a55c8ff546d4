package nn

import (
	"math"
	"slices"
)

// foldConstants computes once whatever does not depend on the input, and removes Identity nodes.
func (g *graph) foldConstants() {
	aliases := map[string]string{}
	g.nodes = slices.DeleteFunc(g.nodes, func(n *node) bool {
		var in []*tensor
		for i, name := range n.inputs {
			if alias, ok := aliases[name]; ok {
				n.inputs[i] = alias
			}
			in = append(in, g.constants[n.inputs[i]])
		}
		switch {
		case n.op == "Identity":
			aliases[n.output] = n.inputs[0]
		case n.op == "Constant":
			g.constants[n.output] = n.attributes["value"].tensor
		case n.op == "DequantizeLinear":
			require(len(in) == 2, "only symmetric 8-bit weights are supported")
			g.constants[n.output] = dequantize(in[0], in[1], n.int("axis", 1))
		case !slices.Contains(in, nil):
			g.constants[n.output] = compile(n)(&Scratch{}, in)
		default:
			return false
		}
		return true
	})
	if alias, ok := aliases[g.output]; ok {
		g.output = alias
	}
}

// dequantize scales weights in place, which spares a second copy of the whole model.
func dequantize(weights, scales *tensor, axis int) *tensor {
	run := volume(weights.shape[axis+1:])
	if run == 1 {
		for row := range slices.Chunk(weights.data, len(scales.data)) {
			multiply.apply(row, row, scales.data)
		}
		return weights
	}
	for i := range len(weights.data) / run {
		row := weights.data[i*run:][:run]
		affine(scales.data[i%len(scales.data)], 0).apply(row, row)
	}
	return weights
}

// fuse merges into each node with weights the nodes that only finish its result.
func (g *graph) fuse() {
	f := fuser{graph: g, readers: map[string][]*node{g.output: {{}}}, fused: map[*node]bool{}}
	for _, n := range g.nodes {
		for _, name := range n.inputs {
			f.readers[name] = append(f.readers[name], n)
		}
	}
	ready := map[string]bool{g.input: true}
	for _, n := range g.nodes {
		if f.fused[n] {
			continue
		}
		n.layer = g.newLayer(n)
		if n.layer != nil {
			n.inputs = n.inputs[:1]
			f.fuseBias(n)
			f.fuseNormalisation(n)
			f.fuseActivation(n)
			f.fuseResidual(n, ready)
		}
		ready[n.output] = true
	}
	g.nodes = slices.DeleteFunc(g.nodes, func(n *node) bool { return f.fused[n] })
}

type fuser struct {
	*graph
	readers map[string][]*node
	fused   map[*node]bool
}

// chain returns the nodes that follow from, each the only reader of the one before, if they are the given operators.
func (f *fuser) chain(from *node, ops ...string) []*node {
	var nodes []*node
	for _, op := range ops {
		readers := f.readers[from.output]
		if len(readers) != 1 || readers[0].op != op {
			return nil
		}
		from = readers[0]
		nodes = append(nodes, from)
	}
	return nodes
}

func (f *fuser) absorb(n *node, followers ...*node) {
	for _, follower := range followers {
		f.fused[follower] = true
		n.output = follower.output
	}
}

// other returns the operand of a sum or product that is not the given one.
func (n *node) other(operand string) string {
	if n.inputs[0] == operand {
		return n.inputs[1]
	}
	return n.inputs[0]
}

func (f *fuser) fuseBias(n *node) {
	sum := f.chain(n, "Add")
	if sum == nil {
		return
	}
	bias := f.constants[sum[0].other(n.output)]
	if bias == nil || len(bias.data) != n.layer.outputs {
		return
	}
	channelAxis := len(bias.shape) - 3
	if n.op == "MatMul" {
		channelAxis = len(bias.shape) - 1
	}
	if len(bias.data) == 1 || channelAxis >= 0 && bias.shape[channelAxis] == len(bias.data) {
		add.apply(n.layer.bias, n.layer.bias, bias.data)
		f.absorb(n, sum...)
	}
}

func (f *fuser) fuseNormalisation(n *node) {
	norm := f.chain(n, "BatchNormalization")
	if norm == nil {
		return
	}
	parameter := func(index int) []float32 { return f.constants[norm[0].inputs[index]].data }
	scale, shift, mean, variance := parameter(1), parameter(2), parameter(3), parameter(4)
	for c := range n.layer.outputs {
		factor := scale[c] / float32(math.Sqrt(float64(variance[c]+norm[0].float("epsilon", 1e-5))))
		n.layer.scale[c] = factor
		n.layer.bias[c] = (n.layer.bias[c]-mean[c])*factor + shift[c]
	}
	f.absorb(n, norm...)
}

func (f *fuser) fuseActivation(n *node) {
	switch readers := f.readers[n.output]; len(readers) {
	case 1:
		n.layer.activation = activation(readers[0])
		if n.layer.activation != nil {
			f.absorb(n, readers[0])
		}
	case 2:
		// GELU is exported as x * (erf(x/√2) + 1) * 0.5.
		rest := f.chain(readers[0], "Erf", "Add", "Mul", "Mul")
		if rest != nil && readers[0].op == "Div" && rest[2] == readers[1] && f.hasOperand(readers[0], math.Sqrt2) &&
			f.hasOperand(rest[1], 1) && f.hasOperand(rest[3], 0.5) {
			n.layer.activation = gelu()
			f.absorb(n, append([]*node{readers[0]}, rest...)...)
		}
	}
}

func (f *fuser) hasOperand(n *node, value float64) bool {
	operand := f.constants[n.inputs[1]]
	return operand != nil && len(operand.data) == 1 && math.Abs(float64(operand.data[0])-value) < 1e-6
}

// fuseResidual takes over a sum with a value that is ready by the time n runs.
func (f *fuser) fuseResidual(n *node, ready map[string]bool) {
	if sum := f.chain(n, "Add"); sum != nil && n.op == "Conv" && ready[sum[0].other(n.output)] {
		n.inputs = append(n.inputs, sum[0].other(n.output))
		f.absorb(n, sum...)
	}
}
