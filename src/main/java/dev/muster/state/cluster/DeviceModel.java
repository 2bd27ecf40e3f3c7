package dev.muster.state.cluster;

/** A device model. The type and the name may be empty. */
public record DeviceModel(String vendor, String type, String name) {
    /** The qualified id of one device of this model, such as {@code acme/gpu/A16[0]}. */
    public String qualify(String id) {
        return vendor + (type.isEmpty() ? "" : "/" + type) + (name.isEmpty() ? "" : "/" + name) + "[" + id + "]";
    }
}
