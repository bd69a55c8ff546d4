package win32

// Times of the hooks, in milliseconds.
const (
	pulseTime = 50  // between checks
	stallTime = 250 // less than Windows gives a hook to answer
	inputLag  = 40  // by which the clocks of an event and of its hook may differ
)

// pulse tells when the hooks may be gone. Windows removes one that was once too slow, and does not say so. Its times are
// Windows' own ticks, which wrap around.
type pulse struct {
	checked uint32
	called  uint32 // when a hook last ran
	input   uint32 // the desktop's last input at the last check
}

// missed reports that the hooks' thread has stalled since the last check, or that input has passed them by. Input is
// judged one check late, when its hook has had its turn.
func (p *pulse) missed(now, lastInput uint32) bool {
	stalled := now-p.checked > stallTime
	unseen := p.input != 0 && int32(p.input-p.called) > inputLag
	p.checked, p.input = now, lastInput
	return stalled || unseen
}
