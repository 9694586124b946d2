/** GPUs for virtual machines. To use them, add `cozystack.gpu-operator` to `enabledPackages`. */
export interface GpuProps {
  /**
   * Whether `permittedHostDevices` replaces Cozystack's default list of devices, instead of adding to it.
   * @default false
   */
  readonly replaceDefaults?: boolean;

  /**
   * More devices that KubeVirt may pass to virtual machines.
   * @default - none
   */
  readonly permittedHostDevices?: PermittedHostDevices;

  /**
   * KubeVirt's `mediatedDevicesConfiguration`. Applies when `bundles.iaas.gpuOperatorVariant` is `vgpu`.
   * @default - none
   */
  readonly mediatedDevicesConfiguration?: Record<string, any>;

  /**
   * The image of the vGPU host driver. Applies when `bundles.iaas.gpuOperatorVariant` is `vgpu`.
   * @default - none
   */
  readonly vgpuManager?: VgpuManagerProps;

  /**
   * The vGPU device manager, which creates mediated devices.
   * @default - off
   */
  readonly vgpuDeviceManager?: VgpuDeviceManagerProps;
}

/** The host devices that KubeVirt may pass to virtual machines. */
export interface PermittedHostDevices {
  /**
   * PCI devices that are passed through whole.
   * @default - none
   */
  readonly pciHostDevices?: PciHostDevice[];

  /**
   * Mediated devices (vGPUs). Applies when `bundles.iaas.gpuOperatorVariant` is `vgpu`.
   * @default - none
   */
  readonly mediatedDevices?: MediatedHostDevice[];
}

/** A host device that KubeVirt may pass to virtual machines. */
export interface HostDevice {
  /** The resource name by which a virtual machine requests the device. */
  readonly resourceName: string;

  /**
   * Whether a device plugin other than KubeVirt's allocates the device.
   * @default false
   */
  readonly externalResourceProvider?: boolean;
}

/** A PCI device that is passed through whole to a virtual machine. */
export interface PciHostDevice extends HostDevice {
  /** The device's PCI vendor ID and device ID, such as `10DE:1EB8`. */
  readonly pciVendorSelector: string;
}

/** A mediated device (vGPU): a share of a physical GPU. */
export interface MediatedHostDevice extends HostDevice {
  /** The name of the mediated device type. */
  readonly mdevNameSelector: string;
}

/** The image of the vGPU host driver, which you build yourself. */
export interface VgpuManagerProps {
  /**
   * The repository of the driver's image.
   * @default - none
   */
  readonly repository?: string;

  /**
   * The name of the driver's image.
   * @default 'vgpu-manager'
   */
  readonly image?: string;

  /**
   * The driver's version.
   * @default - none
   */
  readonly version?: string;

  /**
   * The names of the Secrets with which to pull the driver's image.
   * @default - none
   */
  readonly imagePullSecrets?: string[];
}

/** The vGPU device manager, which creates mediated devices. */
export interface VgpuDeviceManagerProps {
  /**
   * Whether the vGPU device manager runs. Enabling it also permits Cozystack's default list of mediated devices.
   * @default false
   */
  readonly enabled?: boolean;
}
