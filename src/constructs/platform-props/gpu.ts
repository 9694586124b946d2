/** GPUs for virtual machines. They need `cozystack.gpu-operator` in `enabledPackages`. */
export interface GpuProps {
  /**
   * Whether only your devices are permitted, without the release's list.
   * @default false
   */
  readonly replaceDefaults?: boolean;

  /**
   * Further devices that VMs may be given.
   * @default - none
   */
  readonly permittedHostDevices?: PermittedHostDevices;

  /**
   * KubeVirt's setting of that name, for the `vgpu` variant.
   * @default - none
   */
  readonly mediatedDevicesConfiguration?: Record<string, any>;

  /**
   * The host driver for the `vgpu` variant.
   * @default - none
   */
  readonly vgpuManager?: VgpuManagerProps;

  /**
   * The component that creates mediated devices.
   * @default - off
   */
  readonly vgpuDeviceManager?: VgpuDeviceManagerProps;
}

/** Devices that VMs may be given. */
export interface PermittedHostDevices {
  /**
   * Whole PCI devices.
   * @default - none
   */
  readonly pciHostDevices?: PciHostDevice[];

  /**
   * Shares of a GPU, for the `vgpu` variant.
   * @default - none
   */
  readonly mediatedDevices?: MediatedHostDevice[];
}

/** A device that VMs may be given. */
export interface HostDevice {
  /** The name by which a VM asks for it. */
  readonly resourceName: string;

  /**
   * Whether another device plugin than KubeVirt's hands it out.
   * @default false
   */
  readonly externalResourceProvider?: boolean;
}

/** A whole PCI device. */
export interface PciHostDevice extends HostDevice {
  /** Its vendor and device ID, such as `10DE:1EB8`. */
  readonly pciVendorSelector: string;
}

/** A share of a GPU. */
export interface MediatedHostDevice extends HostDevice {
  /** The name of the mediated device type. */
  readonly mdevNameSelector: string;
}

/** The image of the vGPU host driver, which you build yourself. */
export interface VgpuManagerProps {
  /**
   * Its repository.
   * @default - none
   */
  readonly repository?: string;

  /**
   * Its name.
   * @default 'vgpu-manager'
   */
  readonly image?: string;

  /**
   * The driver's version.
   * @default - none
   */
  readonly version?: string;

  /**
   * The Secrets to pull it with.
   * @default - none
   */
  readonly imagePullSecrets?: string[];
}

/** The component that creates mediated devices. */
export interface VgpuDeviceManagerProps {
  /**
   * Whether it runs, and the release's list of mediated devices is permitted.
   * @default false
   */
  readonly enabled?: boolean;
}
