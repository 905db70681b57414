// Package v1 holds the core.camunda.io/v1 API: Camunda clusters, their storage,
// the contracts between them, and the features that attach to a cluster.
//
// +kubebuilder:object:generate=true
// +groupName=core.camunda.io
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the API group and version of every kind in this package.
var GroupVersion = schema.GroupVersion{Group: "core.camunda.io", Version: "v1"}

// AddToScheme registers every kind of this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&BackupSchedule{}, &BackupScheduleList{},
		&CamundaCluster{}, &CamundaClusterList{},
		&CamundaClusterPreset{}, &CamundaClusterPresetList{},
		&CamundaManagementCluster{}, &CamundaManagementClusterList{},
		&CamundaOptimize{}, &CamundaOptimizeList{},
		&CamundaPlatformConfig{}, &CamundaPlatformConfigList{},
		&CamundaRelease{}, &CamundaReleaseList{},
		&Database{}, &DatabaseList{},
		&DatabaseConfig{}, &DatabaseConfigList{},
		&DatabaseServer{}, &DatabaseServerList{},
		&DatabaseServerConfig{}, &DatabaseServerConfigList{},
		&DatabaseServerPreset{}, &DatabaseServerPresetList{},
		&ElasticsearchCluster{}, &ElasticsearchClusterList{},
		&ElasticsearchClusterPreset{}, &ElasticsearchClusterPresetList{},
		&LogicalBackupElasticsearch{}, &LogicalBackupElasticsearchList{},
		&LogicalBackupRDBMS{}, &LogicalBackupRDBMSList{},
		&LogicalRestoreElasticsearch{}, &LogicalRestoreElasticsearchList{},
		&LogicalRestoreRDBMS{}, &LogicalRestoreRDBMSList{},
		&ManagementAuthConfig{}, &ManagementAuthConfigList{},
		&ObjectStorageConfig{}, &ObjectStorageConfigList{},
		&PointInTimeRestore{}, &PointInTimeRestoreList{},
		&SecondaryStorageConfig{}, &SecondaryStorageConfigList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
