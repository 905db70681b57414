package workloads_test

import (
	"net/http"
	"strings"
	"sync"

	"k8s.io/client-go/rest"
)

// requestLog records requests to the API server as "METHOD /path".
type requestLog struct {
	next http.RoundTripper

	mu       sync.Mutex
	requests []string
}

func (l *requestLog) client(config *rest.Config) *http.Client {
	var err error
	l.next, err = rest.TransportFor(config)
	must(err)
	return &http.Client{Transport: l}
}

func (l *requestLog) RoundTrip(request *http.Request) (*http.Response, error) {
	l.mu.Lock()
	l.requests = append(l.requests, request.Method+" "+request.URL.Path)
	l.mu.Unlock()
	return l.next.RoundTrip(request)
}

func (l *requestLog) matching(match func(request string) bool) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	var found []string
	for _, request := range l.requests {
		if match(request) {
			found = append(found, request)
		}
	}
	return found
}

func (l *requestLog) writesIn(namespace string) []string {
	return l.matching(func(r string) bool {
		return !strings.HasPrefix(r, "GET ") && strings.Contains(r, "/namespaces/"+namespace+"/")
	})
}

// reads counts the reads of a path such as "secrets/admin".
func (l *requestLog) reads(namespace, path string) int {
	return len(l.matching(func(r string) bool {
		return strings.HasPrefix(r, "GET ") && strings.HasSuffix(r, "/namespaces/"+namespace+"/"+path)
	}))
}
