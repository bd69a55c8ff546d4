package secret

import (
	"fmt"
	"slices"
)

// maxConcealed is how many values are concealed at a time. A batch has one for each row, and each slows redacting.
const maxConcealed = 32

// Conceal makes a value a secret of this process, until maxConcealed others have followed. It returns the mention
// that Reveal turns into it.
func (v *Vault) Conceal(name, value string) (mention string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.learnAll()
	var concealed variant
	if at := slices.IndexFunc(v.concealed, func(c variant) bool { return c.text == value }); at >= 0 {
		concealed = v.concealed[at]
		v.concealed = slices.Delete(v.concealed, at, at+1)
	} else {
		v.concealedCount++
		concealed = variant{fmt.Sprintf("%s#%d", name, v.concealedCount), value}
	}
	v.concealed = append(v.concealed, concealed)
	if len(v.concealed) > maxConcealed {
		oldest := v.concealed[0].name
		v.concealed = v.concealed[1:]
		v.patterns = slices.DeleteFunc(v.patterns, func(p pattern) bool { return p.name == oldest })
		delete(v.variants, opening+oldest+closing)
	}
	mention = opening + concealed.name + closing
	v.variants[mention] = concealed
	v.learn(concealed.name, value)
	return mention
}
