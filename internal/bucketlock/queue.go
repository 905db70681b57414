package bucketlock

import (
	"context"
	"fmt"
)

// Queue waits for the turn of one create among those of its bucket in this
// process, so that a crowd does not poll the API server for the same Lease.
// The caller ends its turn with leave.
func (l *Locks) Queue(ctx context.Context, bucket string) (leave func(), err error) {
	own := make(chan struct{})
	for {
		ahead, busy := l.turns.LoadOrStore(bucket, own)
		if !busy {
			return func() {
				l.turns.Delete(bucket)
				close(own)
			}, nil
		}
		select {
		case <-ahead.(chan struct{}):
		case <-ctx.Done():
			return nil, errBusy(bucket)
		}
	}
}

func errBusy(bucket string) error {
	return fmt.Errorf("another reservation of bucket %q is being created", bucket)
}
