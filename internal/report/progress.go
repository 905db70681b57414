package report

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// A Progress draws a bar on a terminal, once a run has taken long enough to need one.
type Progress struct {
	terminal io.Writer
	now      func() time.Time
	next     time.Time
	drawn    bool
}

// NewProgress starts the clock.
func NewProgress(terminal io.Writer) *Progress {
	return &Progress{terminal: terminal, now: time.Now, next: time.Now().Add(time.Second)}
}

// Set shows how much is done. A total of 0 is an unknown one.
func (p *Progress) Set(done, total int) {
	now := p.now()
	if now.Before(p.next) {
		return
	}
	p.next, p.drawn = now.Add(100*time.Millisecond), true
	text := fmt.Sprint(done, " objects")
	if total > 0 {
		const width = 30
		text = fmt.Sprintf("[%-*s] %d/%d", width, strings.Repeat("=", width*min(done, total)/total), done, total)
	}
	_, _ = io.WriteString(p.terminal, "\r\x1b[K"+text)
}

// Clear removes the bar, to make way for other output.
func (p *Progress) Clear() {
	if p.drawn {
		p.drawn = false
		_, _ = io.WriteString(p.terminal, "\r\x1b[K")
	}
}

// Around returns a writer that clears the bar before each write to out.
func (p *Progress) Around(out io.Writer) io.Writer { return clearing{p, out} }

type clearing struct {
	progress *Progress
	out      io.Writer
}

func (c clearing) Write(data []byte) (int, error) {
	c.progress.Clear()
	return c.out.Write(data)
}
