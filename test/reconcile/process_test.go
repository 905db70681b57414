package reconcile_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/go-logr/logr/funcr"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/fleetgate/fleetgate/internal/devcluster"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

// A process runs a manager, and sees each write that it sends and each reconciliation that it ends.
type process struct {
	config  *rest.Config
	options func() manager.Options
	setup   func(context.Context, manager.Manager) error
	stop    func()

	mu     sync.Mutex
	writes []string
	turns  []string
	// dies is closed when the manager has used up its writes; nil means that there is no limit.
	dies chan struct{}
	left int
}

func (p *process) start() {
	config := rest.CopyConfig(p.config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return watchedTransport{p, next} })
	opts := p.options()
	opts.Logger = funcr.NewJSON(p.readLog, funcr.Options{Verbosity: 5})
	watched := testcluster.Cluster{Cluster: &devcluster.Cluster{Config: config}, Scheme: cluster.Scheme}
	p.stop = sync.OnceFunc(watched.MustRunManager(opts, p.setup))
}

// whileStopped runs f with the manager down.
func (p *process) whileStopped(f func()) {
	p.stop()
	defer p.start()
	f()
}

// limit lets that many more writes through, as if the process then died. The
// channel closes at the first that is lost. A negative number lifts the limit.
func (p *process) limit(writes int) <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.left, p.dies = writes, nil
	if writes >= 0 {
		p.dies = make(chan struct{})
	}
	return p.dies
}

// forget empties the record of writes and reconciliations.
func (p *process) forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.writes, p.turns = nil, nil
}

// writesTo returns each write, as "METHOD path", that holds part.
func (p *process) writesTo(part string) []string { return p.holding(&p.writes, part) }

// reconciled returns each finished reconciliation, as "controller namespace/name", that holds part.
func (p *process) reconciled(part string) []string { return p.holding(&p.turns, part) }

func (p *process) holding(lines *[]string, part string) []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(*lines), func(line string) bool { return !strings.Contains(line, part) })
}

func (p *process) readLog(line string) {
	var entry struct {
		Msg, Controller, Namespace, Name string
		Level                            int
	}
	must(json.Unmarshal([]byte(line), &entry))
	if entry.Level == 0 && os.Getenv("FLEETGATE_TEST_LOG") != "" {
		fmt.Fprintln(os.Stderr, line)
	}
	if entry.Msg == "Reconcile successful" || strings.HasPrefix(entry.Msg, "Reconcile done") {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.turns = append(p.turns, entry.Controller+" "+entry.Namespace+"/"+entry.Name)
	}
}

func (p *process) admit(request *http.Request) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.dies != nil {
		if p.left--; p.left == -1 {
			close(p.dies)
		}
		if p.left < 0 {
			return false
		}
	}
	p.writes = append(p.writes, request.Method+" "+request.URL.Path)
	return true
}

type watchedTransport struct {
	*process
	next http.RoundTripper
}

func (w watchedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet && !w.admit(request) {
		return nil, errors.New("the manager has died")
	}
	return w.next.RoundTrip(request)
}
