package agent

import (
	"regexp"
	"strconv"
)

// element is a line of a scene.
type element struct{ role, name, flags, ref string }

const quoted = `"(?:[^"\\]|\\.)*"`

// elementsOf reads back the scene as the model got it.
func elementsOf(scene string) (elements []element) {
	line := regexp.MustCompile(`(?m)^ *- (\w+) (` + quoted + `)?([^"\n]*)\[ref=(e\d+)\]`)
	for _, match := range line.FindAllStringSubmatch(scene, -1) {
		name, _ := strconv.Unquote(match[2]) // it may have none
		elements = append(elements, element{role: match[1], name: name, flags: match[3], ref: match[4]})
	}
	return elements
}
