package io.sealgrid.kernels.internal.driver;

import io.sealgrid.kernels.DeviceException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** An open GPU with the kernels loaded. */
public final class Gpu implements AutoCloseable {
    private final Card card;
    private final Context context;
    private final CUmodule module = new CUmodule();
    private final Map<String, CUfunction> kernels = new ConcurrentHashMap<>();

    public Gpu(Card card, byte[] fatbin) {
        this.card = card;
        context = new Context(Driver.device(card.ordinal()));
        try {
            context.enter();
            int result = JCudaDriver.cuModuleLoadData(module, fatbin);
            if (result == CUresult.CUDA_ERROR_NO_BINARY_FOR_GPU) {
                throw new DeviceException("this build has no kernels for %s (sm_%d); build with SEALGRID_CUDA_ARCHS=all"
                        .formatted(card.name(), card.architecture()));
            }
            Driver.check(result, "loading the kernels on " + card.name());
        } catch (DeviceException e) {
            context.close();
            throw e;
        }
    }

    public Card card() {
        return card;
    }

    public Context context() {
        return context;
    }

    CUfunction kernel(String name) {
        return kernels.computeIfAbsent(name, _ -> {
            CUfunction function = new CUfunction();
            Driver.check(JCudaDriver.cuModuleGetFunction(function, module, name), "finding the kernel " + name);
            return function;
        });
    }

    @Override
    public void close() {
        try (context) {
            context.enter();
            JCudaDriver.cuModuleUnload(module);
        }
    }
}
