package clusters_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// writeLog records the requests with which the reconciler writes, even those that change nothing.
type writeLog struct {
	next http.RoundTripper

	mu       sync.Mutex
	requests []string
}

func (l *writeLog) newClient(config *rest.Config, options client.Options) (client.Client, error) {
	l.next = options.HTTPClient.Transport
	options.HTTPClient = &http.Client{Transport: l}
	return client.New(config, options)
}

func (l *writeLog) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet {
		l.mu.Lock()
		l.requests = append(l.requests, request.Method+" "+request.URL.Path)
		l.mu.Unlock()
	}
	return l.next.RoundTrip(request)
}

// take returns the writes to a namespace since the last call.
func (l *writeLog) take(namespace string) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	var taken []string
	l.requests = slices.DeleteFunc(l.requests, func(request string) bool {
		if !strings.Contains(request, "/namespaces/"+namespace+"/") {
			return false
		}
		taken = append(taken, request)
		return true
	})
	return taken
}
