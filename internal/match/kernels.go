package match

// The inner loops, in plain Go. kernels_amd64.s has the same ones for AVX2.

const (
	lanes       = 8         // floats in a vector
	filterLanes = 4 * lanes // columns that filter works on at a time
)

// blendGo mixes the colours of pixels that lie step bytes apart.
func blendGo(dst []float32, pixels []uint8, step int, m *mix) {
	for i := range dst {
		p := pixels[i*step:][:3]
		dst[i] = float32(m[0]*int32(p[0]) + m[1]*int32(p[1]) + m[2]*int32(p[2]))
	}
}

// butterflyGo sets a and b to a ± turn·b. The length of aRe counts, and is a multiple of lanes.
func butterflyGo(aRe, aIm, bRe, bIm []float32, turn complex64) {
	aIm, bRe, bIm = aIm[:len(aRe)], bRe[:len(aRe)], bIm[:len(aRe)]
	c, s := real(turn), imag(turn)
	for x := range aRe {
		re, im := bRe[x]*c-bIm[x]*s, bRe[x]*s+bIm[x]*c
		aRe[x], bRe[x] = aRe[x]+re, aRe[x]-re
		aIm[x], bIm[x] = aIm[x]+im, aIm[x]-im
	}
}

// filterGo sets each of the first columns to the sum of the taps times the values from there on.
func filterGo(re, im []float32, taps []complex64, columns int) {
	for x := range columns {
		var sumRe, sumIm float32
		fromRe, fromIm := re[x:][:len(taps)], im[x:][:len(taps)]
		for i, tap := range taps {
			sumRe += fromRe[i]*real(tap) - fromIm[i]*imag(tap)
			sumIm += fromRe[i]*imag(tap) + fromIm[i]*real(tap)
		}
		re[x], im[x] = sumRe, sumIm
	}
}

// slideGo adds one row to the columns' moments, takes another off, and writes their running totals.
func slideGo(columns, running []moments, enter, leave []float32) {
	running, enter, leave = running[:len(columns)], enter[:len(columns)], leave[:len(columns)]
	var total moments
	for x := range columns {
		in, out, c := float64(enter[x]), float64(leave[x]), &columns[x]
		c.sum += in - out
		c.squares += in*in - out*out
		total = moments{total.sum + c.sum, total.squares + c.squares}
		running[x] = total
	}
}

// addEnergiesGo adds the energy of the values between two running totals; perValue is one over their number.
func addEnergiesGo(energies []float32, left, right []moments, perValue float64) {
	left, right = left[:len(energies)], right[:len(energies)]
	for x := range energies {
		sum := right[x].sum - left[x].sum
		energies[x] += float32(right[x].squares - left[x].squares - sum*perValue*sum)
	}
}

// firstAboveGo returns the first place that is not flat and whose correlation, with slack added to its product, is
// positive and has a square above least. If there is none it returns the number of products.
func firstAboveGo(products, energies []float32, slack, least float32) int {
	for x, product := range products {
		product += slack
		if energies[x] > flatEnergy && product > 0 && product*product > least*energies[x] {
			return x
		}
	}
	return len(products)
}
