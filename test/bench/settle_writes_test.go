package bench

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
)

// writeLog holds the writes that concern each claim, in the order in which they were sent.
type writeLog struct {
	mu      sync.Mutex
	byClaim map[string][]*loggedWrite
}

type loggedWrite struct {
	method, url string
	header      http.Header
	body        []byte
	stored      bool
}

var (
	settleClaim = regexp.MustCompile(`claim\d{4}`)
	// The plain client cannot know the versions, and a patch without one is unconditional.
	versionLock = regexp.MustCompile(`,"resourceVersion":"\d+"|"resourceVersion":"\d+",?`)
)

func (l *writeLog) count() (sent, stored int) {
	for _, writes := range l.byClaim {
		sent += len(writes)
		for _, write := range writes {
			if write.stored {
				stored++
			}
		}
	}
	return sent, stored
}

type loggingTransport struct {
	*writeLog
	next http.RoundTripper
}

func (t loggingTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodGet || !strings.Contains(request.URL.Path, "/namespaces/"+reconciledPrefix) {
		return t.next.RoundTrip(request)
	}
	body, err := request.GetBody()
	if err != nil {
		return nil, err
	}
	write := &loggedWrite{method: request.Method, url: request.URL.String(), header: request.Header.Clone()}
	if write.body, err = io.ReadAll(body); err != nil {
		return nil, err
	}
	claim := settleClaim.FindString(write.url)
	if claim == "" {
		claim = string(settleClaim.Find(write.body))
	}
	t.mu.Lock()
	if t.byClaim == nil {
		t.byClaim = map[string][]*loggedWrite{}
	}
	t.byClaim[claim] = append(t.byClaim[claim], write)
	t.mu.Unlock()

	response, err := t.next.RoundTrip(request)
	write.stored = err == nil && response.StatusCode < http.StatusMultipleChoices
	return response, err
}

// replay leaves out a write that the server refused, which makes the plain client the faster.
func (w *loggedWrite) replay(ctx context.Context, plain *http.Client) error {
	if !w.stored {
		return nil
	}
	body := bytes.ReplaceAll(w.body, []byte(reconciledPrefix), []byte(replayedPrefix))
	body = versionLock.ReplaceAll(body, nil)
	request, err := http.NewRequestWithContext(ctx, w.method, strings.ReplaceAll(w.url, reconciledPrefix, replayedPrefix), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = w.header
	response, err := plain.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s %s: %s", w.method, request.URL.Path, answer)
	}
	return err
}
