package standin

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

// prefix stands for all that comes up to the end of so many of the request's messages.
func (r Request) prefix(messages int) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", r.System, r.Tools, r.Messages[:messages])))
}

// seal stands for all that has been read of the request, pictures included.
func (r Request) seal() string { return fmt.Sprint(r.prefix(len(r.Messages)), len(r.Pictures)) }

// mark notes a cache breakpoint on the message that was read last.
func (r *Request) mark(marked bool) {
	if marked {
		r.marks = append(r.marks, len(r.Messages))
	}
}

// useCache plays a cache that stores a prefix only where it is marked. GPT's looks for one at the request's marks alone,
// and Claude's also before them.
func (s *Server) useCache(req *Request) {
	for n := range len(req.Messages) + 1 {
		looks := slices.Contains(req.marks, n) || req.looksBack && slices.ContainsFunc(req.marks, func(mark int) bool { return mark > n })
		if looks && s.cached[req.prefix(n)] {
			req.Cached = n
		}
	}
	const mostWritten = 4
	for _, n := range req.marks[max(0, len(req.marks)-mostWritten):] {
		s.cached[req.prefix(n)] = true
	}
}
