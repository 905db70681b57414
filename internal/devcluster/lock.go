package devcluster

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"k8s.io/apimachinery/pkg/util/wait"
)

var errLocked = errors.New("locked by another process")

// tryLock holds the file at path until the result is closed or the process ends.
func tryLock(path string) (io.Closer, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		if errors.Is(err, syscall.EWOULDBLOCK) {
			err = errLocked
		}
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func awaitLock(ctx context.Context, path string) (held io.Closer, err error) {
	err = wait.PollUntilContextCancel(ctx, pollInterval, true, func(context.Context) (bool, error) {
		held, err = tryLock(path)
		if errors.Is(err, errLocked) {
			return false, nil
		}
		return true, err
	})
	return held, err
}
