package workloads_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"
)

// requestLog records requests to the API server as "METHOD /path".
type requestLog struct {
	mu       sync.Mutex
	requests []string
	refused  []string
	user     string
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// observe returns a copy of config whose requests are recorded.
func (l *requestLog) observe(config *rest.Config) *rest.Config {
	config = rest.CopyConfig(config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) { return l.send(next, request) })
	})
	return config
}

func (l *requestLog) send(next http.RoundTripper, request *http.Request) (*http.Response, error) {
	line := request.Method + " " + request.URL.Path
	l.mu.Lock()
	l.requests = append(l.requests, line)
	user := l.user
	l.mu.Unlock()
	if user == "" {
		return next.RoundTrip(request)
	}

	request = request.Clone(request.Context())
	request.Header.Set(transport.ImpersonateUserHeader, user)
	response, err := next.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusForbidden {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.refused = append(l.refused, line)
	}
	return response, err
}

// impersonate makes all further requests those of user.
func (l *requestLog) impersonate(user string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.user = user
}

// forbidden returns the requests that the impersonated user was not allowed.
func (l *requestLog) forbidden() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(l.refused)))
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
